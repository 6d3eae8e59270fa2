<?php
class Noisy
{
    public function __destruct()
    {
        echo "destruct\n";
    }
}

$noisy = new Noisy();
throw new Exception('nobody catches this');
