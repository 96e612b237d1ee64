# shellcheck shell=bash disable=SC2154 # Sourced by run, which sets the variables.
# A pod calls a model's Service through kube-proxy, without pause, from the first check here to the last.

# server NAME: a Deployment that answers with its name.
server() {
  cat <<END
apiVersion: apps/v1
kind: Deployment
metadata: {name: $1}
spec:
  selector: {matchLabels: {app: $1}}
  template:
    metadata: {labels: {app: $1}}
    spec:
      terminationGracePeriodSeconds: 3
      containers:
        - name: main
          image: $busybox
          imagePullPolicy: IfNotPresent
          command: [sh, -c, 'echo "served by $1" >/tmp/index.html && exec httpd -f -p 8000 -h /tmp']
          readinessProbe: {tcpSocket: {port: 8000}, periodSeconds: 1, timeoutSeconds: 5}
END
}

# caller_pod ADDRESS: logs a line for each call. The first word is "ok" or "FAILED".
caller_pod() {
  cat <<END
apiVersion: v1
kind: Pod
metadata: {name: caller}
spec:
  terminationGracePeriodSeconds: 1
  restartPolicy: Never
  containers:
    - name: main
      image: $busybox
      imagePullPolicy: IfNotPresent
      resources: {limits: {cpu: 200m}}
      command:
        - sh
        - -c
        - |
          while true; do
            answer=\$(timeout 20 wget -q -S -O - http://$1/ 2>&1) || answer="\$answer (exit \$?)"
            case \$answer in
              *[Uu]sher-[Bb]ackend*"served by model") echo "ok model through gateway" ;;
              *[Uu]sher-[Bb]ackend*"served by remote") echo "ok remote through gateway" ;;
              *"served by model") echo "ok model directly" ;;
              *) echo FAILED "\$(date +%T)" \$answer ;;
            esac
          done
END
}

declare_the_model() {
  in_workloads apply --filename - <<END
apiVersion: deployment.beamlit.com/v1alpha1
kind: ModelDeployment
metadata: {name: model}
spec:
  model: model
  modelSourceRef: {kind: Deployment, name: model}
  serviceRef: {name: model}
  offloadingConfig:
    remoteBackend:
      host: $(in_workloads get pods --selector app=remote --output 'jsonpath={.items[0].status.podIP}'):8000
END
}

last_calls_were() { [[ $(in_workloads logs caller --tail 20 | grep --count --line-regexp "ok $1") == 20 ]]; }

# expect_calls WAY: waits until calls go that way. None may have failed so far.
expect_calls() {
  eventually last_calls_were "$1"
  local failed
  failed=$(in_workloads logs caller | sed '/^ok /d')
  [[ -z $failed ]] || fail "calls failed: $failed"
}

# has_pods NAME COUNT: also counts those that are stopping.
has_pods() { [[ $(in_system get pods --selector "app.kubernetes.io/name=$1" --output name | wc --lines) == "$2" ]]; }

answers() { in_workloads exec deployment/remote -- timeout 2 wget -q -O /dev/null "http://$1/"; }

expect_a_restored_service() {
  [[ $(in_workloads get service/model --output 'jsonpath={.spec.selector.app}{.metadata.annotations}') == model ]] ||
    fail "the Service is not restored: $(in_workloads get service/model --output yaml)"
  [[ -z $(in_workloads get service/model-beamlit --ignore-not-found) ]] || fail "model-beamlit was left behind"
  expect_calls "model directly"
}

rewires_a_service_under_calls() {
  local name address
  for name in model remote; do server "$name" | in_workloads apply --filename -; done
  in_workloads expose deployment/model --port 80 --target-port 8000
  in_workloads wait deployment/model deployment/remote --for condition=Available --timeout 120s
  address=$(in_workloads get service/model --output 'jsonpath={.spec.clusterIP}')
  eventually answers "$address"
  caller_pod "$address" | in_workloads apply --filename -
  in_workloads wait pod/caller --for condition=Ready --timeout 120s
  expect_calls "model directly"
  declare_the_model
  expect_calls "model through gateway"
}

fails_over_and_back_under_calls() {
  in_workloads scale deployment/model --replicas 0
  expect_calls "remote through gateway"
  in_workloads wait modeldeployment/model --for 'jsonpath={.status.offloading.reason}=Unhealthy' --timeout 60s
  in_workloads wait pods --selector app=model --for delete --timeout 60s
  in_workloads scale deployment/model --replicas 1
  expect_calls "model through gateway"
}

restarts_the_operator_under_calls() {
  in_system delete pods --selector app.kubernetes.io/name=usher
  in_system rollout status deployment/usher --timeout 120s
  expect_calls "model through gateway"
}

restores_the_service_of_a_deleted_object() {
  in_workloads delete modeldeployment/model --timeout 120s
  expect_a_restored_service
  declare_the_model
  expect_calls "model through gateway"
}

outlasts_the_old_gateways() {
  in_system rollout status deployment/usher-gateway --timeout 120s
  eventually has_pods usher-gateway 2
  expect_calls "model through gateway"
}

restores_the_service_while_the_family_is_off() {
  release upgrade --set families.beamlit.enabled=false --hide-notes
  eventually has_pods usher-gateway 0
  expect_a_restored_service
  release upgrade --set families.beamlit.enabled=true --hide-notes
  expect_calls "model through gateway"
}

leaves_the_service_working() {
  eventually has_pods usher-gateway 0
  expect_a_restored_service
  [[ -z $(in_system get secret/usher-gateway-routes --ignore-not-found) ]] || fail "the route Secret was left behind"
  expect "$(in_workloads get pod/caller --output 'jsonpath={.status.phase}')" Running
  in_workloads logs caller | sort | uniq --count
  in_workloads patch modeldeployment/model --type merge --patch '{"metadata": {"finalizers": null}}'
}
