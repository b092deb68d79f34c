site_name: Quillon
theme:
  name: material
  font: false
plugins:
  - cortex-reports:
      pages: true
      folder: results
