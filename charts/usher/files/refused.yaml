# For `helm test`: of each family, an object that fits its schema and that Usher refuses.
kaiwo:
  resource: kaiwojobs
  object: {apiVersion: kaiwo.silogen.ai/v1alpha1, kind: KaiwoJob, spec: {duration: soon}}
kthena:
  resource: modelservings
  object:
    apiVersion: workload.serving.volcano.sh/v1alpha1
    kind: ModelServing
    spec: {template: {roles: [{name: empty, workerReplicas: 0, entryTemplate: {}}]}}
aim:
  resource: aimservicetemplates
  object: {apiVersion: aim.eai.amd.com/v1alpha1, kind: AIMServiceTemplate, spec: {modelName: not/a/name}}
beamlit:
  resource: policies
  object: {apiVersion: authorization.beamlit.com/v1alpha1, kind: Policy, spec: {type: location}}
codeflare:
  resource: mcads
  object: {apiVersion: codeflare.codeflare.dev/v1alpha1, kind: MCAD, spec: {quotaRestURL: not a URL}}
