<?php
// A class is extended through an alias that no call names.
class Base
{
    public function name()
    {
        return 1;
    }
}
function name_of(Base $object)
{
    return $object->name();
}
strrev('saila_ssalc')('Base', 'Alias');
class Heir extends Alias
{
    public function name()
    {
        return 'heir';
    }
}
var_dump(name_of(new Heir()));
