# Two complete copies of a model server that splits prefill from decode. Each copy takes four GPUs.
# The image is a placeholder for your inference engine.
apiVersion: workload.serving.volcano.sh/v1alpha1
kind: ModelServing
metadata:
  name: chat
spec:
  replicas: 2
  schedulerName: volcano # default-scheduler on a cluster without Volcano
  template:
    restartGracePeriodSeconds: 300 # the time to load the model again after a restart
    gangPolicy:
      minRoleReplicas: {decode: 1} # a copy may start with its prefill and one decode
    roles:
      - name: prefill # one instance that spans two pods
        workerReplicas: 1
        entryTemplate:
          spec:
            containers:
              - name: engine
                image: registry.example/engine:1.0
                args: [--phase=prefill, --nodes=$(GROUP_SIZE), --rank=0]
                resources: {limits: {nvidia.com/gpu: 1}}
        workerTemplate:
          spec:
            containers:
              - name: engine
                image: registry.example/engine:1.0
                args: [--join=$(ENTRY_ADDRESS), --rank=$(WORKER_INDEX)]
                resources: {limits: {nvidia.com/gpu: 1}}
      - name: decode # two instances of one pod
        replicas: 2
        workerReplicas: 0
        entryTemplate:
          spec:
            containers:
              - name: engine
                image: registry.example/engine:1.0
                args: [--phase=decode]
                resources: {limits: {nvidia.com/gpu: 1}}
