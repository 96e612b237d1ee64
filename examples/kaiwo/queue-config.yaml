# Replaces the generated config: the default queue, and a second one that may borrow its idle GPUs.
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoQueueConfig
metadata:
  name: kaiwo
spec:
  resourceFlavors:
    - name: mi300x
      nodeLabels:
        kaiwo/gpu-model: mi300x
  clusterQueues:
    - name: kaiwo
      spec:
        cohort: lab
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [cpu, memory, amd.com/gpu]
            flavors:
              - name: mi300x
                resources:
                  - {name: cpu, nominalQuota: 160}
                  - {name: memory, nominalQuota: 2Ti}
                  - {name: amd.com/gpu, nominalQuota: 12}
    - name: experiments
      namespaces: [default]
      spec:
        cohort: lab
        resourceGroups:
          - coveredResources: [cpu, memory, amd.com/gpu]
            flavors:
              - name: mi300x
                resources:
                  - {name: cpu, nominalQuota: 48}
                  - {name: memory, nominalQuota: 1Ti}
                  - {name: amd.com/gpu, nominalQuota: 4, borrowingLimit: 4}
  workloadPriorityClasses:
    - metadata: {name: urgent}
      value: 1000
      description: Goes ahead of other waiting workloads
