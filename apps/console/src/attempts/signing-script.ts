/** Signs a file as a delivery is signed (Standard Webhooks) and sends it, with tools that every Unix has. */
export function signingScript(messageId: string): string {
  return String.raw`id=${messageId}
now=$(date +%s)
key=$(printf %s "$SECRET" | cut -d_ -f2 | base64 -d |
  od -An -vtx1 | tr -d ' \n')
signature=$(printf %s "$id.$now." | cat - "$FILE" |
  openssl dgst -sha256 -mac HMAC -macopt "hexkey:$key" -binary |
  base64)
curl "$URL" --data-binary "@$FILE" \
  -H 'content-type: application/json' \
  -H "webhook-id: $id" -H "webhook-timestamp: $now" \
  -H "webhook-signature: v1,$signature"`;
}
