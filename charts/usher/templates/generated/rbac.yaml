{{- /* Generated from src/registry; rewrite it with USHER_REGENERATE=1 cargo test generated */}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: usher
  namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: usher
  namespace: {{ .Release.Namespace | quote }}
rules:
  # Share and renew the certificates.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [usher-tls]
    verbs: [get, list, watch, update]
  # Make the first certificates. RBAC cannot limit this to a name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  # Elect the replica that runs the controllers.
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    resourceNames: [usher]
    verbs: [get, update]
  # Hold the first election. RBAC cannot limit this to a name.
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: usher
  namespace: {{ .Release.Namespace | quote }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: usher
subjects:
- kind: ServiceAccount
  name: usher
  namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher
rules:
  # Notice partners' APIs as they come and go.
  - apiGroups: ["apiextensions.k8s.io"]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  # Record events, and count repeats.
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # Keep the caBundle of Usher's own webhooks.
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [usher]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: usher
subjects:
- kind: ServiceAccount
  name: usher
  namespace: {{ .Release.Namespace | quote }}
{{- if .Values.families.kaiwo.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher-kaiwo
rules:
  # Read the settings; create them if missing.
  - apiGroups: ["config.kaiwo.silogen.ai"]
    resources: [kaiwoconfigs]
    verbs: [list, watch, create]
  # See whether Kaiwo's scheduler runs.
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    resourceNames: [kaiwo-scheduler]
    verbs: [list, watch]
  # Count GPUs; label and taint pools.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch, patch]
  # Read the queue config; generate it from the nodes.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwoqueueconfigs]
    verbs: [list, watch, create, patch]
  # Report the status.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwoqueueconfigs/status]
    verbs: [patch]
  # Sync the queue config to Kueue.
  - apiGroups: ["kueue.x-k8s.io"]
    resources: [clusterqueues, localqueues, resourceflavors, topologies, workloadpriorityclasses]
    verbs: [list, watch, create, patch, delete]
  # Be named as the owner of children.
  - apiGroups: ["kueue.x-k8s.io"]
    resources: [clusterqueues/finalizers]
    verbs: [update]
  # See whether a queue's namespaces exist.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  # Read jobs; keep the mirrors of native Jobs.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwojobs]
    verbs: [get, list, watch, create, patch, delete]
  # Report the status.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwojobs/status]
    verbs: [patch]
  # Be named as the owner of children.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwojobs/finalizers]
    verbs: [update]
  # Have the API server validate pod templates. Only dry runs, which RBAC cannot tell apart.
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [create]
  # Run jobs and downloads.
  - apiGroups: ["batch"]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
  # Run Ray jobs.
  - apiGroups: ["ray.io"]
    resources: [rayjobs]
    verbs: [get, list, watch, create, patch, delete]
  # Provide storage, and configure downloads.
  - apiGroups: [""]
    resources: [persistentvolumeclaims, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # Find out why a pod waits or failed.
  - apiGroups: [""]
    resources: [pods, events]
    verbs: [list, watch]
  # Find out why Kueue holds a workload back.
  - apiGroups: ["kueue.x-k8s.io"]
    resources: [workloads]
    verbs: [list, watch]
  # Read services.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwoservices]
    verbs: [list, watch]
  # Report the status.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwoservices/status]
    verbs: [patch]
  # Be named as the owner of children.
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: [kaiwoservices/finalizers]
    verbs: [update]
  # Run services.
  - apiGroups: ["apps"]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  # Run Ray services.
  - apiGroups: ["ray.io"]
    resources: [rayservices]
    verbs: [get, list, watch, create, patch, delete]
  # Queue Ray services where AppWrapper is installed.
  - apiGroups: ["workload.codeflare.dev"]
    resources: [appwrappers]
    verbs: [get, list, watch, create, patch, delete]
  # Be named as the owner of children.
  - apiGroups: ["batch"]
    resources: [jobs/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: usher-kaiwo
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: usher-kaiwo
subjects:
- kind: ServiceAccount
  name: usher
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- if .Values.families.kthena.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher-kthena
rules:
  # Have the API server validate pod templates. Only dry runs, which RBAC cannot tell apart.
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [create]
  # Read ModelServings.
  - apiGroups: ["workload.serving.volcano.sh"]
    resources: [modelservings]
    verbs: [list, watch]
  # Report the status.
  - apiGroups: ["workload.serving.volcano.sh"]
    resources: [modelservings/status]
    verbs: [patch]
  # Be named as the owner of children.
  - apiGroups: ["workload.serving.volcano.sh"]
    resources: [modelservings/finalizers]
    verbs: [update]
  # Run instances, and let workers find their entry pod.
  - apiGroups: [""]
    resources: [pods, services]
    verbs: [get, list, watch, create, patch, delete]
  # Keep the record of what should exist.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # Keep the content of older revisions.
  - apiGroups: ["apps"]
    resources: [controllerrevisions]
    verbs: [get, list, watch, create, patch, delete]
  # Have Volcano place each group as a gang.
  - apiGroups: ["scheduling.volcano.sh"]
    resources: [podgroups]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: usher-kthena
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: usher-kthena
subjects:
- kind: ServiceAccount
  name: usher
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
