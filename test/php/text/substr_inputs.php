<?php
// substr has an operation of its own, which takes its arguments from locals, references, properties and results.

class Text
{
    public $text = 'abcdef';

    public function parts($offset, $length)
    {
        return [substr($this->text, $offset), substr($this->text . '!', $offset + 1, $length)];
    }
}

function &same(&$value)
{
    return $value;
}

function through_references(&$text, &$offset, &$length)
{
    return [substr($text, $offset, $length), substr(same($text), same($offset), same($length))];
}

foreach ([0, 2, -2, 6, 9, -9, PHP_INT_MAX, PHP_INT_MIN, '1', 1.0, true] as $offset) {
    foreach ([null, 0, 1, 3, -1, -9, PHP_INT_MAX, PHP_INT_MIN, '2'] as $length) {
        $text = $length === 3 ? 123456 : str_repeat('uv', 3);
        try {
            echo implode(',', [...through_references($text, $offset, $length), ...new Text()->parts($offset, $length)]), ' ';
        } catch (TypeError $error) {
            echo $error->getTrace()[0]['function'], ' ';
        }
    }
    echo "\n";
}
