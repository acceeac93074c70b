#!/bin/sh
# Starts Mosquitto with the passwords of the environment, since its own configuration cannot read variables.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
umask 077
cd "$(mktemp -d)"
printf '%s:%s\n' furtif "$MQTT_SERVER_PASSWORD" reader "$MQTT_READER_PASSWORD" >passwords
mosquitto_passwd -U passwords
cat "$here/mosquitto.acl" >acl
printf '%s\n' "user $(id -un)" "listener ${MQTT_LISTENER:-1883}" | cat "$here/mosquitto.conf" - >mosquitto.conf
exec mosquitto -c mosquitto.conf
