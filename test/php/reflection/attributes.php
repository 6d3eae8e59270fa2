<?php

declare(strict_types=1);

#[Attribute(Attribute::TARGET_CLASS | Attribute::TARGET_PARAMETER)]
class Route
{
    public function __construct(public string $path = '/', public mixed $extra = null)
    {
        echo 'made from line ', debug_backtrace()[0]['line'], "\n";
    }
}

#[Attribute(Attribute::TARGET_ALL | Attribute::IS_REPEATABLE)]
class Tag extends Route {}

/** Kept for the class. */
#[Route(self::PATH, extra: static function (): void {})]
#[Tag('a'), Tag(1), stdClass, Missing, DelayedTargetValidation, Deprecated]
class Page
{
    private const PATH = '/page';

    #[Route]
    public function show(#[Route, Route] int $id): void {}
}

$class = new ReflectionClass(Page::class);
$method = $class->getMethod('show');
foreach ([$class, $method, $method->getParameters()[0]] as $reflector) {
    foreach ($reflector->getAttributes() as $attribute) {
        echo $attribute->getName(), ' ', $attribute->getTarget(), ' ', json_encode($attribute->isRepeated()), ': ';
        try {
            echo json_encode($attribute->newInstance()), "\n";
        } catch (Error $error) {
            echo str_replace(__FILE__, 'FILE', $error->getMessage()), "\n";
        }
    }
}
echo count($class->getAttributes('route')), count($class->getAttributes(Route::class, ReflectionAttribute::IS_INSTANCEOF)), "\n";
echo $class->getAttributes(Tag::class)[0], $class->getDocComment(), "\n";
