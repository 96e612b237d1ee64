{{/* CodeFlare's settings, as variables of the container. */}}
{{- define "usher.codeflare.env" -}}
{{- with .Values.families.codeflare }}
{{- if not .allowedNamespaces }}
{{- fail "CodeFlare is on but may install nowhere. Name the namespaces that you trust, as in --set 'families.codeflare.allowedNamespaces={codeflare}'" }}
{{- end }}
- name: USHER_CODEFLARE_ALLOWED_NAMESPACES
  value: {{ join "," .allowedNamespaces | quote }}
- name: USHER_CODEFLARE_MCAD_IMAGE
  value: {{ required "families.codeflare.mcadImage must name an image" .mcadImage | quote }}
- name: USHER_CODEFLARE_INSTASCALE_IMAGE
  value: {{ required "families.codeflare.instascaleImage must name an image" .instascaleImage | quote }}
{{- end }}
{{- end }}
