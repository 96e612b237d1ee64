{{- define "usher.gateway.ownRules" }}
# The routes, with their credentials.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [usher-gateway-routes]
  verbs: [list, watch]
{{- end }}

{{- define "usher.gateway.clusterRules" }}
# The ready pods behind each route, so that failover needs no operator.
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch]
{{- end }}

{{- if include "usher.gateway.enabled" . }}
{{ include "usher.account" (dict "root" . "name" "usher-gateway" "ownRules" "usher.gateway.ownRules" "clusterRules" "usher.gateway.clusterRules") }}
{{- end }}
