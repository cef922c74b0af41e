<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-furrow-run">
    <comment>Furrow run</comment>
    <glob pattern="*.furrow"/>
  </mime-type>
</mime-info>
