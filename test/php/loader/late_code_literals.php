<?php
// Late units that declare something share their literals, and each still sees its own.
for ($unit = 0; $unit < 3; $unit++) {
    eval("
        /** About unit $unit. */
        final class Table$unit
        {
            const ROWS = ['shared' => [1, [2.5, -0.0, 'x', '']], 'own' => ['unit $unit' => [], 7 => null]];
            public array \$copy = self::ROWS;
            public function pairs(int \$count): array
            {
                \$pair = ['name' => 'unit $unit', 'sizes' => [0, 1]];
                while (\$count--) {
                    \$pair = ['name' => \$pair['name'] . '+', 'sizes' => [\$count, strlen(\$pair['name'])]];
                }
                return match (\$pair['name']) { 'shared', 'own' => [], default => \$pair };
            }
        }");
}
foreach (['Table2', 'Table0', 'Table1'] as $class) {
    $table = new $class();
    $table->copy['shared'][1][] = $class;
    echo (new ReflectionClass($class))->getDocComment(), "\n";
    echo json_encode([$class::ROWS, $table->copy['shared'], $table->pairs(2)], JSON_PRESERVE_ZERO_FRACTION), "\n";
}
