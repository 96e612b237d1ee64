# The files of one run form the cluster view, so they are not split among processes.
- id: usher-check
  name: usher check
  description: Checks manifests of Usher's kinds. Builds Usher with cargo on first use.
  language: rust
  entry: usher check --ignore-other-files
  files: \.(ya?ml|json)$
  require_serial: true
- id: usher-check-system
  name: usher check
  description: Checks manifests of Usher's kinds, with the usher that is on PATH.
  language: system
  entry: usher check --ignore-other-files
  files: \.(ya?ml|json)$
  require_serial: true
