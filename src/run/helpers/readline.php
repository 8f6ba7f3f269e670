<?php
// PHP on Windows has this built in.
if (!function_exists('readline')) {
    function readline(?string $prompt = null): string|false
    {
        echo $prompt;
        $line = fgets(STDIN);
        return $line === false ? false : rtrim($line, "\r\n");
    }
}
