{{- with include "usher.providedSecret" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "usher.metadata" (list $ "usher-certificate") | nindent 2 }}
rules:
  # Serve the provided certificate, and follow its renewals.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote . }}]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "usher.metadata" (list $ "usher-certificate") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: usher-certificate}
subjects:
  - {kind: ServiceAccount, name: usher, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
