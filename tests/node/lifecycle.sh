# shellcheck shell=bash disable=SC2154 # Sourced by run, which sets the variables.
# The release itself: its test, and restarts, upgrades, rollbacks and a reinstall while jobs are being applied.

# apply_steadily FOLDER. Until FOLDER/running goes; kubectl prints a line for each job, to one file or the other.
apply_steadily() {
  local index
  for index in {1..10}; do
    job "steady-$index" "$busybox" true && echo ---
  done >"$1/jobs"
  while [[ -e $1/running ]]; do
    in_workloads create --filename "$1/jobs" --dry-run=server --validate=false >>"$1/passed" 2>>"$1/errors" || true
    sleep 0.1
  done
}

has_only_new_pods() {
  local pods
  pods=$(in_system get pods --selector app.kubernetes.io/name=usher --output name) || return
  ! grep --quiet --fixed-strings "$1" <<<"$pods"
}

# replaces_the_pods COMMAND [ARG...]. No apply may fail from its start until the last old pod has gone.
replaces_the_pods() {
  local folder old load
  folder=$(mktemp -d)
  old=$(in_system get pods --selector app.kubernetes.io/name=usher --output name)
  touch "$folder/running"
  apply_steadily "$folder" &
  load=$!
  # A subshell, so that the load is stopped however this ends.
  (
    trap 'rm "$folder/running"' EXIT
    "$@"
    in_system rollout status deployment/usher --timeout 180s
    eventually has_only_new_pods "$old"
  )
  wait "$load"
  if grep --invert-match ^Warning "$folder/errors"; then fail "an apply failed"; fi
  [[ -s $folder/passed ]] || fail "nothing was applied"
  echo "$(wc -l <"$folder/passed") applies, none failed"
  rm -r "$folder"
}

passes_its_helm_test() {
  helm test usher --namespace "$system" --timeout 2m || {
    in_system logs usher-test
    fail "helm test failed"
  }
}

restarts_under_applies() { replaces_the_pods in_system rollout restart deployment/usher; }

upgrades_to_a_provided_certificate_under_applies() {
  local folder host=usher.$system.svc
  folder=$(mktemp -d)
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=company -keyout "$folder/ca.key" -out "$folder/ca.crt" 2>/dev/null
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=usher -CA "$folder/ca.crt" -CAkey "$folder/ca.key" \
    -addext basicConstraints=CA:FALSE -addext "subjectAltName=DNS:$host" \
    -keyout "$folder/tls.key" -out "$folder/tls.crt" 2>/dev/null
  in_system create secret generic company-tls --from-file={"$folder/tls.crt","$folder/tls.key","$folder/ca.crt"}
  rm -r "$folder"
  replaces_the_pods release upgrade --reuse-values --set certificates.secret=company-tls --hide-notes
  expect "$(in_system get deployment usher --output yaml)" --certificate-secret=company-tls
}

rolls_back_under_applies() {
  replaces_the_pods helm rollback usher --namespace "$system" --wait --timeout 3m
  [[ $(in_system get deployment usher --output yaml) != *company-tls* ]] || fail "the upgrade is still in force"
}

# After an uninstall, and it ends with another.
reinstalls_over_what_was_kept() {
  release install --hide-notes
  job reinstalled "$busybox" true | in_workloads apply --filename -
  await reinstalled .status.status COMPLETE
  await hello .status.status COMPLETE
  uninstalls_but_keeps_the_jobs
}
