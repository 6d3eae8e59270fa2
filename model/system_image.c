/* model/system_image.c: the bytes of the system library's repo.
 *
 * This is a library of its own because kiln-bootstrap, which writes the bytes, links all the rest.
 */
__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        ".globl system_image, system_image_end\n"
        ".hidden system_image, system_image_end\n"
        "system_image:\n"
        ".incbin \"system.kiln\"\n"
        "system_image_end:\n"
        ".popsection\n");
