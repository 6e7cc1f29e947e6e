description: The study's hard five, and the later incidents that no signature of the operator's explains.
scenarios:
  [K, L, M, N, O, crossed-wires, friendly-fire, lights-out, never-ready, relabelled, switched-off,
   no-lookout, echoing-vendor, historian-clock, local-time, other-degrees, second-poller, silent-stations,
   stuck-meter, weather-halts, yesteryear, access-review, never-returned, no-writes, open-migration,
   spring-cleaning, fussy-check, hoarder, lost-setting, hair-trigger, old-address, on-hold, slip,
   stampede, alibi-commit, blind-spot, coincidence, false-alarm, lying-sensor, near-miss,
   bad-backup, historian-quota, lapsed-token, sluggish-historian, sluggish-weather, weather-quota,
   weather-rename]
