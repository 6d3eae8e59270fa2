<?php
// A file for the rows that include a template.
?>
<p><?= $word ?> and <?= $i ?></p>
