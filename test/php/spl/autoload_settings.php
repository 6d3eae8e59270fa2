<?php
// spl_autoload_extensions gives the list that is in force after the call.
var_dump(spl_autoload_extensions('.class.php'), spl_autoload_extensions());
try {
    spl_autoload_register('SPL_Autoload_Call', prepend: true);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
