# shellcheck shell=bash disable=SC2154 # Sourced by run, which sets the variables.
# Admission through the Service, and KaiwoJobs.

# job NAME IMAGE SCRIPT. It brings its own container, because the default one is always pulled.
job() {
  cat <<END
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoJob
metadata: {name: $1}
spec:
  job:
    spec:
      template:
        spec:
          containers:
            - name: main
              image: $2
              imagePullPolicy: IfNotPresent
              command: [sh, -c, '$3']
              resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 500m, memory: 64Mi}}
END
}

# await JOB JSONPATH VALUE
await() { in_workloads wait "kaiwojob/$1" --for "jsonpath={$2}=$3" --timeout 120s; }

# condition JOB TYPE FIELD
condition() { in_workloads get "kaiwojob/$1" --output "jsonpath={.status.conditions[?(@.type==\"$2\")].$3}"; }

defaults_and_refuses_through_the_service() {
  local kind answer
  for kind in mutating validating; do
    expect "$(kubectl get "${kind}webhookconfiguration" usher \
      --output 'jsonpath={.webhooks[0].clientConfig.service.name}')" usher
  done
  answer=$(job defaulted "$busybox" true | in_workloads create --filename - --dry-run=server --output yaml)
  expect "$answer" "clusterQueue: kaiwo" "ttlSecondsAfterFinished: 3600"
  if answer=$({ job refused "$busybox" true && echo "  duration: 2 days"; } | in_workloads create --filename - 2>&1); then
    fail "a job with a bad duration was accepted"
  fi
  echo "$answer"
  expect "$answer" spec.duration "2 days"
}

runs_a_container_to_completion() {
  # shellcheck disable=SC2016 # The container does the sum, so the result cannot be an echo of the manifest.
  job hello "$busybox" 'echo "the answer is $((6 * 7))"' | in_workloads apply --filename -
  await hello .status.status COMPLETE
  local output
  output=$(in_workloads logs job/hello)
  echo "$output"
  expect "$output" "the answer is 42"
}

names_an_exit_code() {
  job crash "$busybox" 'exit 3' | in_workloads apply --filename -
  await crash .status.status FAILED
  condition crash Failed message
  expect "$(condition crash Failed message)" "exit code 3"
}

names_an_image_that_cannot_be_pulled() {
  job unpullable registry.invalid/absent:1 true | in_workloads apply --filename -
  await unpullable '.status.conditions[?(@.type=="PodsHealthy")].reason' ImagePullFailed
  condition unpullable PodsHealthy message
  expect "$(condition unpullable PodsHealthy status)" False
  expect "$(condition unpullable PodsHealthy message)" registry.invalid/absent:1
}
