description: Groups of different causes that open with the same alert, at the same age, in a window of the same length.
twins:
  demand-fails: [G, K, historian-down, sluggish-historian, historian-quota, lapsed-token, no-writes]
  weather-fails: [I, sluggish-weather, weather-quota, weather-rename]
  incomplete-input: [O, local-time, echoing-vendor, second-poller]
  plan-unreachable: [J, near-miss, old-address, hair-trigger, crossed-wires]
  not-publishing: [H, bad-backup, other-degrees, fussy-check, access-review, relabelled, switched-off]
