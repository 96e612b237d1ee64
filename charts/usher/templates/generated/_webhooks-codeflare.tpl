{{- /* Generated from src/registry; rewrite it with USHER_REGENERATE=1 cargo test generated */}}
{{- define "usher.codeflare.mutate" }}
{{- if .Values.families.codeflare.enabled }}
{{- end }}
{{- end }}
{{- define "usher.codeflare.validate" }}
{{- if .Values.families.codeflare.enabled }}
{{- end }}
{{- end }}
