appId: furrow.workbench
directories:
  output: dist
  buildResources: packaging
icon: resources/icons/icon.png
artifactName: furrow-${version}-${os}-${arch}.${ext}
publish: null

# better-sqlite3 ships Node-API binaries that Electron loads as they are.
npmRebuild: false
files:
  - bin/furrow.js
  - out/{main,preload,renderer}/**
  - resources
  - examples/rows
  - python/furrow/**/*.{py,typed}
  - python/pyproject.toml
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  # These serve an npm install only: headers for a build, and types for the library.
  - '!node_modules/{node-addon-api,zod}/**'
asarUnpack:
  - '**/*.node'
  - python/**
extraResources:
  - { from: resources/examples, to: examples }
  - { from: examples, to: examples }
  - { from: resources/polaris.json, to: polaris.json }
  - { from: docs, to: docs }
  - { from: LICENSE, to: LICENSE }
electronLanguages: [en-US]

electronFuses:
  # The command line runs on the app's own executable, so that it needs no Node and no display.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true

fileAssociations:
  - { ext: furrow, name: Furrow run, mimeType: application/x-furrow-run, role: Viewer }

# scripts/package.ts makes the .deb and the archive from this folder, with the system's dpkg-deb and tar.
linux:
  target: dir
  executableName: furrow-app
  extraFiles:
    - { from: packaging/linux/furrow, to: furrow }

mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  extraResources:
    - { from: packaging/mac/furrow, to: bin/furrow }

win:
  target: [nsis, zip]
  extraFiles:
    - { from: packaging/windows/furrow.cmd, to: bin/furrow.cmd }
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
