<?php

declare(strict_types=1);

namespace Shop;

final class OutOfStock extends \RuntimeException {}
