AC_INIT([Kiln], [0.1.0], [], [kiln])
AC_CONFIG_SRCDIR([base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_ARG_VAR([RE2C], [the re2c lexer generator])
AC_CHECK_PROG([RE2C], [re2c], [re2c])
AS_IF([test -z "$RE2C"], [AC_MSG_ERROR([re2c is missing])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_ARG_ENABLE([sanitizers],
              [AS_HELP_STRING([--enable-sanitizers@<:@=thread@:>@], [build with ASan and UBSan, or TSan])])
AS_CASE([$enable_sanitizers],
        [yes], [sanitizers=address,undefined],
        [thread], [sanitizers=thread CPPFLAGS="$CPPFLAGS -DKILN_PLAIN_MALLOC"],
        [sanitizers=])
AS_IF([test -n "$sanitizers"],
      [AC_SUBST([SANITIZER_CFLAGS], ["-fsanitize=$sanitizers -fno-sanitize-recover=all"])
       AC_SUBST([STENCIL_CPPFLAGS], [-DKILN_PLAIN_MALLOC])],
      [AC_CHECK_LIB([mimalloc], [mi_heap_new], [AC_SUBST([MIMALLOC_LIBS], [-lmimalloc])],
                    [AC_MSG_ERROR([mimalloc is missing])])])

# Stencils need gcc's global register variables, and are x86-64 ELF code. Without them the runtime only interprets.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if defined(__clang__) || !defined(__x86_64__) || !defined(__ELF__) || defined(__ILP32__)
#error
#endif
]])], [has_stencils=yes])
AM_CONDITIONAL([STENCILS], [test "$has_stencils" = yes && test "$cross_compiling" = no])

AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_LIB([Judy], [JudyLIns], [AC_SUBST([JUDY_LIBS], [-lJudy])], [AC_MSG_ERROR([Judy is missing])])
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash is missing])])
AC_CHECK_LIB([unistring], [u8_check], [AC_SUBST([UNISTRING_LIBS], [-lunistring])],
             [AC_MSG_ERROR([libunistring is missing])])
PKG_CHECK_MODULES([RUNTIME_DEPS], [libpcre2-8 libxcrypt nettle zlib])

# Each shared library adds to the time that every program takes to start, so the commands take archives where they can.
AC_ARG_ENABLE([static-dependencies],
              [AS_HELP_STRING([--disable-static-dependencies], [link the commands to shared libraries only])])
AS_IF([test "$enable_static_dependencies" != no], [
    AC_MSG_CHECKING([whether the commands can link their dependencies statically])
    shared_LIBS=$LIBS
    LIBS="-Wl,-Bstatic $RUNTIME_DEPS_LIBS $UNISTRING_LIBS $JUDY_LIBS -Wl,-Bdynamic $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM()],
                   [BEGIN_ARCHIVES=-Wl,-Bstatic END_ARCHIVES=-Wl,-Bdynamic
                    AC_MSG_RESULT([yes])],
                   [AC_MSG_RESULT([no])])
    LIBS=$shared_LIBS])
AC_SUBST([BEGIN_ARCHIVES])
AC_SUBST([END_ARCHIVES])

# Debug files need libdwarf's producer, and the interface from before its version 0.1. Only kiln links it.
AC_MSG_CHECKING([for libdwarf with its producer])
other_LIBS=$LIBS
for candidate in "$BEGIN_ARCHIVES -ldwarf -lelf -lz $END_ARCHIVES" -ldwarf; do
    LIBS="$candidate $other_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <libdwarf/libdwarf.h>]],
                                    [[return dwarf_producer_finish_a(0, 0) + dwarf_init_b(0, DW_DLC_READ, 0, 0, 0, 0, 0);]])],
                   [DWARF_LIBS=$candidate; break])
done
LIBS=$other_LIBS
AC_MSG_RESULT([${DWARF_LIBS:-no}])
AS_IF([test -z "$DWARF_LIBS"], [AC_MSG_WARN([without libdwarf, kiln will refuse --split-debug])])
AC_SUBST([DWARF_LIBS])
AM_CONDITIONAL([DWARF], [test -n "$DWARF_LIBS"])

PKG_CHECK_MODULES([CRITERION], [criterion], [], [AC_MSG_WARN([Criterion is missing, so "make check" will not build])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
