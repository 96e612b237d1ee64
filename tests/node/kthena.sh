# shellcheck shell=bash disable=SC2154 # Sourced by run, which sets the variables.
# A ModelServing.

# A ModelServing of an entry pod and a worker. Each prints its variables, and exits once its pod is annotated.
serving() {
  local template
  cat <<END
apiVersion: workload.serving.volcano.sh/v1alpha1
kind: ModelServing
metadata: {name: pair}
spec:
  schedulerName: default-scheduler
  template:
    roles:
      - name: serve
        workerReplicas: 1
END
  for template in entryTemplate workerTemplate; do
    cat <<END
        $template:
          spec:
            terminationGracePeriodSeconds: 1
            containers:
              - name: main
                image: $busybox
                imagePullPolicy: IfNotPresent
                command:
                  - sh
                  - -c
                  - |
                    echo "entry=\$ENTRY_ADDRESS index=\$WORKER_INDEX size=\$GROUP_SIZE."
                    until [ -s /orders/exit ]; do sleep 1; done
                    exit 3
                volumeMounts: [{name: orders, mountPath: /orders}]
            volumes:
              - name: orders
                downwardAPI:
                  items: [{path: exit, fieldRef: {fieldPath: "metadata.annotations['example.com/exit']"}}]
END
  done
}

pod_uid() { in_workloads get "pod/$1" --ignore-not-found --output 'jsonpath={.metadata.uid}'; }

# is_replaced POD OLD_UID
is_replaced() {
  local uid
  uid=$(pod_uid "$1")
  [[ -n $uid && $uid != "$2" ]]
}

has_logged() { [[ -n $(in_workloads logs "$1") ]]; }

expect_the_pair_to_serve() {
  local index output
  in_workloads wait modelserving/pair --for condition=Available --timeout 120s
  for index in 0 1; do
    eventually has_logged "pair-0-serve-0-$index"
    output=$(in_workloads logs "pair-0-serve-0-$index")
    echo "$output"
    expect "$output" "entry=pair-0-serve-0-0.$workloads index=$index size=2."
  done
}

tells_a_worker_where_its_entry_is() {
  serving | in_workloads apply --filename -
  expect_the_pair_to_serve
}

rebuilds_an_instance_whose_worker_exits() {
  local entry worker
  entry=$(pod_uid pair-0-serve-0-0)
  worker=$(pod_uid pair-0-serve-0-1)
  [[ -n $entry && -n $worker ]] || fail "a pod of the pair is missing"
  in_workloads annotate pod/pair-0-serve-0-1 example.com/exit=now
  eventually is_replaced pair-0-serve-0-0 "$entry"
  eventually is_replaced pair-0-serve-0-1 "$worker"
  expect_the_pair_to_serve
  expect "$(in_workloads get events --field-selector involvedObject.name=pair,reason=Recovering)" pair-0-serve-0-1
  in_workloads delete modelserving/pair
}
