{{/* A cluster has one Usher, so neither names nor selectors depend on the release's name. */}}
{{- define "usher.selectorLabels" -}}
app.kubernetes.io/name: usher
{{- end }}

{{- define "usher.labels" -}}
{{ include "usher.selectorLabels" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "usher.image" -}}
{{- with .Values.image }}
{{- .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{/* The families that are on, separated by commas. */}}
{{- define "usher.families" -}}
{{- $enabled := list }}
{{- range $name, $family := .Values.families }}
{{- if $family.enabled }}{{ $enabled = append $enabled $name }}{{ end }}
{{- end }}
{{- if not $enabled }}
{{- fail "No family is on, so Usher would do nothing. Turn one on, as in --set families.kaiwo.enabled=true" }}
{{- end }}
{{- join "," $enabled }}
{{- end }}

{{/* The name of the certificate's Secret, if someone other than Usher keeps it. */}}
{{- define "usher.providedSecret" -}}
{{- with .Values.certificates }}{{ .secret | default (ternary "usher-cert-manager-tls" "" .certManager.enabled) }}{{ end }}
{{- end }}

{{/* The metadata of one of the operator's objects. Takes the root, a name, and further labels if there are any. */}}
{{- define "usher.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- merge (dict) (index (append . dict) 2 | default dict) (include "usher.labels" (first .) | fromYaml) | toYaml | nindent 2 }}
{{- end }}
