<?php
// A write that fails further down its path has already turned a private property into an array.
final class Holder
{
    private $items;

    public function fill(): bool
    {
        try {
            $this->items[0]->name = 'a';
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
        return is_array($this->items);
    }
}
var_dump(new Holder()->fill());
