<?php
// An include fails if its source cannot be read, rather than running an empty file.
final class Source
{
    public mixed $context;
    private string|false $text;

    public function stream_open(string $path): bool
    {
        $this->text = $path === 'source://good' ? '<?php return 7;' : false;
        return true;
    }

    public function stream_read(): string|false
    {
        [$text, $this->text] = [$this->text, ''];
        return $text;
    }

    public function stream_eof(): bool
    {
        return $this->text === '';
    }

    public function stream_stat(): array
    {
        return [];
    }

    public function stream_set_option(): bool
    {
        return false;
    }
}

set_include_path('.');
stream_wrapper_register('source', Source::class);
var_dump(include 'source://good', include 'source://broken');
try {
    require 'source://broken';
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}
