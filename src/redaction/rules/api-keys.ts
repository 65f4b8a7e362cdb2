// Keys that their issuer's format gives away, with no context.
import { allOf, anyOf, matching, regex } from "../finding.js";
import { isMadeOfWords } from "../words/lexicon.js";
import { isStandIn } from "./values.js";

/** Prefixes that are followed by a long run of letters, digits, `_` and `-`. */
const PREFIXES = anyOf(String.raw`
  sk- [sprw]k_(?:live|test|prod)_ sk_ gh[pousr]_ github_pat_ gl(?:pat|ptt|dt|rt|cbt|oas|soat|ft)- gl(?:c|sa)_
  xox[a-z](?:\.xox[a-z])?- xapp- AIza GOCSPX- npm_ pypi- rubygems_ oy2 hf_ r8_ gsk_ xai- pplx- nvapi- fw_ pcsk_
  lsv2_ tvly- do[opr]_v1_ shp(?:at|ca|pa|ss)_ sq0[a-z]{3}- EAA[A-Z] dapi lin_(?:api|oauth)_ ntn_ secret_
  figd_ sbp_ sb_(?:secret|publishable)_ nf[pcou]_ vc[pkiar]_ rnd_ re_ key- pubkey- xkeysib- xsmtpsib-
  PMAK- NR(?:AK|II|JS|AA)- sntry[su]_ ph[cxs]_ pul- dckr_(?:pat|oat)_ tskey- pscale_(?:tkn|pw|oauth)_
  AT[AC]TT ATBB pat-(?:na|eu)\d- CFPAT- CCIPAT_ bkua_ ops_ rzp_(?:live|test)_ FLWSECK(?:_TEST)?- HRKU-
  fo1_ fm[12][ar]?_ AKCp cmVmdGtu sgp_ sq[apu]_ dd(?:api|app)_ cf(?:ut|at|k)_ napi_ xau_ waka_ LTAI AKID
  duffel_(?:live|test)_ shippo_(?:live|test)_ EZ[AT]K api_(?:live|test|org)_ access-(?:sandbox|production)-
`);

const SHAPES = anyOf(String.raw`
  (?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16,}
  SG\.[\w-]{16,64}\.[\w-]{16,}
  (?:AC|SK)[0-9a-f]{32}
  [0-9a-f]{32}-us\d{1,2}
  (?:bot)?\d{8,10}:[\w-]{34,}
  [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}
  ya29\.[\w.-]{20,}
  1//0[\w-]{30,}
  (?:hv[sbr]|sl(?:\.u)?|dp\.(?:pt|st|ct|sa)(?:\.[a-z_]{2,12})?)\.[\w-]{24,}
  [pst]k\.eyJ[\w.-]{20,}
  pat[A-Za-z0-9]{14}\.[0-9a-f]{40,}
  [A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}
  dt0c01\.\w{24}\.\w{40,}
  AAAA[\w-]{7}:APA91[\w-]{50,}
  A{15,24}[B-Za-z0-9%][\w%]{60,}
  [\w.\x7e-]{3}\dQ\x7e[\w.\x7e-]{31,34}
  access_token\$(?:production|sandbox)\$\w{16}\$\w{32}
`);

// A prefix starts ordinary identifiers too: `secret_manager_client`, `key-value-store-adapter`.
const isKey = (key: string) =>
  !isStandIn(key) && (/\d{3}/.test(key) || !isMadeOfWords(key.replace(/^[^_-]*[_-]/, "")));

export const apiKeys = allOf(
  matching("API_KEY", regex("g")`(?<![A-Za-z0-9])${PREFIXES}[\w-]{16,}(?:=\w{8}\b|={0,2})`, isKey),
  matching(
    "API_KEY",
    /\b(?:[sprw]k_(?:live|test)_|sk-(?:ant|proj)-|gh[pousr]_|xox[a-z]-)[\w-]{8,}/g,
    (key) => !isStandIn(key),
  ),
  matching("API_KEY", regex("g")`(?<![\w-])${SHAPES}`),
);
