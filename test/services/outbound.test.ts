// The guard as a pure function. Nothing here looks up a name or opens a socket.
import { expect, test } from "vitest";
import { readSettings } from "../../src/server/settings.js";
import { isAllowedAddress, namesRefusedAddress } from "../../src/services/outbound.js";

test.each([
  "0.0.0.0",
  "127.0.0.1",
  "127.255.255.254",
  "10.0.0.1",
  "172.16.0.1",
  "172.31.255.255",
  "192.168.1.1",
  "100.64.0.1",
  "169.254.1.1",
  "198.18.0.1",
  "224.0.0.1",
  "255.255.255.255",
  "::",
  "::1",
  "fe80::1",
  "fe80::1%eth0",
  "fd00::1",
  "fec0::1",
  "ff02::1",
  "::ffff:127.0.0.1",
  "::ffff:a00:1",
  "::ffff:11.0.0.1",
  "::7f00:1",
  "64:ff9b::a00:1",
  "2002:a00:1::",
  "2001::1",
])("%s is refused", (address) => {
  expect(isAllowedAddress(address, [])).toBe(false);
});

test.each(["11.0.0.1", "172.15.255.255", "172.32.0.0", "2400::1"])("%s is public", (address) => {
  expect(isAllowedAddress(address, [])).toBe(true);
});

test("the setting allows its networks and no others", () => {
  const { webhookNetworks } = readSettings({ EMPANEL_WEBHOOK_NETWORKS: "10.1.0.0/16, fd00::/8" });
  const addresses = ["10.1.2.3", "fd00::1", "10.2.0.1", "127.0.0.1", "::ffff:10.1.2.3"];
  expect(addresses.filter((address) => isAllowedAddress(address, webhookNetworks))).toEqual([
    "10.1.2.3",
    "fd00::1",
  ]);
  expect(() => readSettings({ EMPANEL_WEBHOOK_NETWORKS: "true" })).toThrow(
    "EMPANEL_WEBHOOK_NETWORKS must be networks",
  );
});

test.each([
  "127.1",
  "2130706433",
  "0x7f.0.0.1",
  "0177.0.0.1",
  "127.0.0.1.",
  "[::1]",
  "[::ffff:127.0.0.1]",
])("the host %s is seen to be loopback", (host) => {
  expect(namesRefusedAddress(new URL(`http://${host}/`), [])).toBe(true);
});
