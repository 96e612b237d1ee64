{{- /* Generated from src/registry; rewrite it with USHER_REGENERATE=1 cargo test generated */}}
{{- define "usher.beamlit.mutate" }}
{{- if .Values.families.beamlit.enabled }}
{{- end }}
{{- end }}
{{- define "usher.beamlit.validate" }}
{{- if .Values.families.beamlit.enabled }}
{{- end }}
{{- end }}
