{{- /* Generated from src/registry; rewrite it with USHER_REGENERATE=1 cargo test generated */}}
{{- if .Values.families.codeflare.enabled }}
{{- end }}
