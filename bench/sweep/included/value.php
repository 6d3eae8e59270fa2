<?php
// A file for the rows that include one.

return [$i, $word];
