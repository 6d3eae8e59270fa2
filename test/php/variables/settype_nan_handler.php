<?php
// settype wraps what the variable holds once the warning about NAN has been handled.
set_error_handler(function (int $level, string $message): void {
    echo $message, "\n";
    $GLOBALS['subject'] = [str_repeat('x', 2)];
});
foreach (['array', 'object'] as $type) {
    $subject = NAN;
    settype($subject, $type);
    echo json_encode($subject), "\n";
}
