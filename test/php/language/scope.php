<?php
function unpack_with(int $mode): void
{
    $taken = 'old';
    $count = extract(['taken' => 'new', 'fresh' => 1, 'not valid' => 2, 7 => 3], $mode, 'p');
    echo http_build_query(get_defined_vars()), "\n";
}

for ($mode = EXTR_OVERWRITE; $mode <= EXTR_IF_EXISTS; $mode++)
    unpack_with($mode);

class Order
{
    public function summary(): array
    {
        $fields = ['total' => 5];
        extract($fields, EXTR_REFS);
        $total++;
        return compact('fields', ['this', ['absent']]);
    }
}

print_r(new Order()->summary());
var_dump(isset($GLOBALS['_GET']), array_key_exists('_SERVER', $GLOBALS));
