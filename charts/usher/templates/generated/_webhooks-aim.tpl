{{- /* Generated from src/registry; rewrite it with USHER_REGENERATE=1 cargo test generated */}}
{{- define "usher.aim.mutate" }}
{{- if .Values.families.aim.enabled }}
{{- end }}
{{- end }}
{{- define "usher.aim.validate" }}
{{- if .Values.families.aim.enabled }}
{{- end }}
{{- end }}
