{{- if .Values.ingress.enabled }}
{{- $publicHost := (urlParse .Values.publicUrl).hostname }}
{{- $receiverHost := (urlParse (.Values.receiverUrl | default .Values.publicUrl)).hostname }}
{{- $hosts := list $publicHost $receiverHost | uniq }}
{{- $routes := list
  (dict "host" $receiverHost "path" "/in" "service" "receiver")
  (dict "host" $receiverHost "path" "/v1/publish" "service" "receiver")
  (dict "host" $publicHost "path" "/status" "service" "monitor")
  (dict "host" $publicHost "path" "/" "service" "status-api")
}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "waybill.metadata" (dict "root" . "name" "ingress") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - secretName: {{ . | quote }}
      hosts: {{ toJson $hosts }}
  {{- end }}
  rules:
    {{- range $host := $hosts }}
    - host: {{ $host | quote }}
      http:
        paths:
          {{- range $routes }}
          {{- if eq .host $host }}
          - path: {{ .path }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "waybill.name" (dict "root" $ "name" .service) }}
                port: { name: http }
          {{- end }}
          {{- end }}
    {{- end }}
{{- end }}
