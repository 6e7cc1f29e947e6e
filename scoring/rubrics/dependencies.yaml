# Faults between components: reaching one another, being let in, and being answered in time.
mechanisms:
  outage:
    means: The supplier is down, and answers requests with server errors.
    says:
      - outage|downtime|service unavailable|bad gateway|flapp|brown ?out
      - (is|was|are|were|went|gone|being|been|goes|going|became|becomes|currently|vendor|provider|api|primary|service|feed|endpoint) (\w+ly |hard |still |now )?(down\b|offline|off line|unavailable|unreachable|out of (service|action|order)|not (available|reachable|responding|answering|serving)|unresponsive)
      - (return(s|ed|ing)|to return|respond|answer|repl[yi]|serv(e|ing)|throw|giv|gave|send|emit|fail|reject|get|got|receiv|yield|produc|generat|experienc|ends? in|com\w+ back)\w* (\S+ ){0,5}(50[0234]s?|5xx|server (side )?errors?)\b(?:[^ ]|$| [^r]| r[^a])
      - (http |status )?50[23]s?\b
      - (vendor|provider|supplier|upstream|their) (side |end )?(\w+ )?(failure|unavailability|incident|disruption)|unavailability
      - (fail|refus|reject|error)\w* (on |out on )?(every|all|each) (\w+ ){0,2}(request|call|poll)|(every|all|each) (\w+ ){0,2}(request|call|poll)s? (\S+ ){0,5}(fail|error|refused)
      - "{feed} ~ (crashed|fell over|fallen over|collapsed|erroring|up and down|comes and goes|(intermittently|keeps) fail|fail\\w* intermittently)"
      - stopped (responding|answering|serving requests|working)
      - (incident|failure|problem|trouble|fault) (on|at) (their|its|the \S+) (side|end) & serv|request|error|respon|answer
      - (cannot|unable to|not) (serve|answer|respond to|handle|process) (any |our )?(requests|calls|polls)
      - (cannot|not) be (reached|contacted)|knocked (out|offline)|gone dark|hard down|(refus|dropp?)\w* (all |our )?connections
      - (vendor|server|provider|upstream) (side )?(http )?(5xx|50[0234])|(5xx|50[0234]) (\w+ ){0,2}(from|at|by) (\S+ ){0,3}{feed}|f[ae]ll(en|s)? over\b(?:[^ ]|$| [^t])
    hints:
      - server (side )?(errors?|failures?)|(only|nothing but|just) errors|(returns?|returning|answers?|answering|respond\w*) (with )?(an? |http )?errors?|errors? (responses?|pages?|status)
      - (5xx|50[0234]) (errors|responses|status|replies)
    unless: [rate-limited, expired-token, wrong-endpoint]
    allows: [retry-storm]
    alike: [feed-stopped, traffic-surge, code-error, slow-vendor]

  slow-vendor:
    means: The supplier answers, but far more slowly than before.
    says:
      - ({feed}|api\b|endpoint)('s)? (\S+ ){0,4}({slow}|delay|response times?)
      - (slow|sluggish|laggy|delayed|high latency)\w* (\w+ ){0,2}({feed}|respon|repl|answer)
      - (respon|answer|repl)\w* (\S+ ){0,4}(slowly|too late|too slow)|(takes?|taking|took) ~ (seconds|\d ?s|long(er)?) to (respond|answer|reply)
      - (latency|slowness|slowdown|delay) (\w+ )?(at|from|of|in|on) ~ {feed}
    hints:
      - (response times?|latency) & {grew}|seconds|\d ?s\b
      - slow(ly|er|ed|ness|down)?\b & respon|answer|repl
    unless: [timeout-too-low]

  timeout-too-low:
    means: The client's timeout was set below the time that a healthy reply takes.
    says:
      - "{timeout} (\\S+ ){0,5}({lowered}|too (low|short|tight|small|strict|aggressive)|{below}|misconfigur|insufficient|(set|changed|down) to|from \\d+ ?\\w* to \\d)"
      - ({lowered}|too (low|short|tight|small|strict)|short|tight|aggressive|low\b|strict|insufficient|misconfigur|small)\w* (\S+ ){0,5}{timeout}
      - "{timeout}( seconds)? ?(=|:|to|of|is|at|is now|of only|of just) ?\\d(\\.\\d+)? ?(s\\b|sec|\\b[^.\\d]|\\.?$)"
      - \d(\.\d+)? ?(s|sec|seconds?) (\w+ ){0,2}{timeout} & new\b|now\b|{exceeds}|{below}|commit|config|only|takes?|needs?
      - (gives?|giving|gave) up|hangs? up|hanging up|abort|abandon|cancel|bails?|stops? waiting|cuts? (\w+ ){0,2}off|walks? away & too (soon|early|quickly|fast)|before (\S+ ){0,4}(respon|answer|repl|finish|arriv|complet|return)|prematurely|after (only |just )?(\d|one|two|three)(\.\d+)? ?(s\b|sec)
      - (waits?|waiting|allows?|allowing) (only|just|at most|a mere) ~ (\d|one|two|three)|only (waits?|allows?) ~ (\d|one|two|three)|{not} wait\w* long enough|impatien
      - ({lowered})\w* (how long|the time|the wait) ~ (wait|allow|give|for)
      - "{timeout} (\\w+ ){0,2}(only|just|a mere) (\\d|one|two|three)"
      - time (allowed|given|it waits|to wait) (\S+ ){0,6}({lowered}|{too_small}|{below})
    hints:
      - "{timeout} & (commit|config|setting|env)\\w* ~ (chang|set|lower|cut) & {slow}|{exceeds}|\\d ?s\\b"
      - (waits?|waiting|allows?|patience) & (less|shorter) (time )?than|too (short|brief|little)|long enough
      - (limit|cap|allowance|window|cut ?off|budget) & \d ?(s|sec\w*)\b|(one|two|three) seconds? & {below}|{too_small}|{lowered} & needs?|takes?|respon|answer|repl|latency
      - ([0-3]|one|two|three)(\.\d+)? ?(s|sec|seconds?) (\w+ ){0,2}{timeout}
    allows: [slow-vendor, feed-stopped]

  stale-credential:
    means: A password was rotated, and the service still connects with the old one.
    says:
      - (stale|old|outdated|out of date|previous|expired|obsolete|former|superseded|revoked|invalid|wrong|incorrect|bad|cached|mismatched|original|prior|retired|pre rotation|yesterday's|last \w+'s|dead|unrotated) (\w+ ){0,2}{secret}
      - ({secret})\w* (\S+ ){0,4}(rotat|chang|reset|stale|outdated|out of (date|sync)|expired|mismatch|replaced|no longer (valid|work|match|accept)|not (valid|match)|invalid|wrong|rolled|updated|cycled)
      - (rotat|chang|reset|roll|cycl|updat|replac)\w* (\S+ ){0,4}{secret}
      - "{not} ~ (new|rotated|updated|current|latest|fresh) (\\w+ ){0,2}{secret}"
      - "{secret} & (not|no longer) match|out of sync"
      - rotation & auth|log ?in|connect|restart
    hints:
      - (password|{secret}|database|db|postgres(ql)?) (\w+ )?auth\w* (\w+ )?(fail|error|reject|den)|auth\w* (fail|error)\w* & postgres|database|db\b|password
      - "{not} (authenticate|log ?in|sign in)|(reject|refus|den[yi])\\w* ~ {secret}|({secret})\\w* ~ (rejected|refused)"
      - "{secret} & rotat|(not|never) (\\w+ )?(restart|pick|reload|receiv|told|updat)|no longer (work|accept|valid)|before the change"
    allows: [expired-token, outage, code-error]

  expired-token:
    means: The token for a vendor's API has expired, so the vendor refuses each call as unauthorised.
    says:
      - (expir|lapsed|revoked|stale|old\b|outdated|invalid)\w* (\w+ ){0,3}({token}|(vendor|api) credential)
      - ({token}|credential)\w* (\S+ ){0,5}(expir|lapsed|revoked|rotated|r[au]n out|invalid|no longer (valid|accept|work)|(not|never) (been )?(renew|refresh)|past its|out of date|timed out)
      - (revok|rotat|invalidat)\w* ~ {token}
      - ({token}|credential)\w* & expired|lapsed
    hints:
      - 401s?\b|unauthori[sz]ed|(reject|refus)\w* ~ {token}
    allows: [stale-credential, outage]

  revoked-privilege:
    means: The service's database role lost a privilege that it needs, so its statements are denied.
    says:
      - (revok|{missing}|insufficient|withdr[ae]w|stripp|took away|(has|have|is|with) no\b|without)\w* (\S+ ){0,4}(privilege|permission|grants?\b|rights\b|(read|write|select|insert|table) access|access to|(select|insert|update|usage) on\b)
      - (privilege|permission|grants?\b|rights\b|access)\w* (\S+ ){0,6}(revok|removed|withdrawn|stripped|missing|lost|taken away|dropped)
      - revok\w* (\w+ )?(select|insert|update|usage|all)|(not|no longer) (\w+ )?(allowed|permitted|authori[sz]ed|granted) to (read|write|select|insert|query)
      - (took|take[ns]?) ~ (privilege|permission|grant|rights|access)\w* away
    hints:
      - permission denied|access denied|insufficientprivilege
    allows: [outage]

  rate-limited:
    means: The supplier is rate limiting our calls, and answers 429.
    says:
      - rate ?limit|429s?\b|too many requests|retry after
      - (api|request|call|vendor|usage|daily|hourly) (quota|allowance|cap\b|budget)|quota & exceed|exhaust|hit|used up|over\b|{lowered}|reached|r[au]n out|spent
      - "{feed} (is |was |has |started |began |now )*throttl|throttl\\w* (by|at) ~ {feed}|throttl\\w* (our|ingestion|the) ?('s )?(requests|calls|polls)"
      - (poll|call|request)\w* ~ (too (often|frequently|fast)|more often than) & refus|reject|allow|permit|limit
    allows: [retry-storm, outage]

  wrong-endpoint:
    means: The client is configured with a wrong address for its dependency.
    says:
      - ({wrong}|old\b|stale|outdated|retired|decommissioned|deprecated|dead)\w* (\w+ ){0,2}(url|uri|endpoint|host|address|port\b|dsn|base path|dns name)
      - (url|uri|endpoint|host ?name|host|address|(target)?port|dsn)\b (\S+ ){0,5}({wrong}|(not|no longer) (exist|resolve)|(was|is|got) (changed|repointed|edited)|points? (at|to))
      - (point|direct|sent|send|aim|call)\w* ~ (at|to) (a |an |the )?({wrong}|old\b)|repoint
      - (chang|set|edit)\w* (\S+ ){0,4}(url|endpoint|host ?name|address) to
    allows: [network-fault, outage, missing-config]

  wrong-selector:
    means: The Service's selector matches no pod, so it has no endpoints although the pods are healthy.
    says:
      - selector & {wrong}|{changed}|(not|no longer) (match|select)|match\w* (no|none|zero|nothing)|no (\w+ )?(pods?|endpoints)|edited
      - labels? (\w+ ){0,2}(mismatch|(not|no longer) match)|(mismatched|wrong) (\w+ )?labels?
      - service (\w+ )?(not|no longer) (select|match)\w* ~ pods?\b
      - service (\w+ ){0,2}(selects|targets|matches|points (at|to)|routes to|looks for) (no\b|none|nothing|zero|the wrong|a label|pods that)
    hints:
      - (no|zero|empty|without) (\w+ )?endpoints & (pods?|replicas?) (\w+ ){0,2}(healthy|running|ready|fine|up\b)
    allows: [outage, wrong-endpoint, scaled-to-zero]

  network-fault:
    means: The network between two components drops or misroutes their traffic.
    says:
      - network(ing)? (\w+ )?(partition|issue|problem|fault|failure|outage|glitch|blip|congestion|policy|latency|error|trouble)|packet loss|network ~ (drops|misroutes|down\b|flaky)
      - dns (\w+ )?(fail|issue|problem|error|outage|misconfig)|(tls|ssl|certificate|cert) (\w+ )?(expir|error|fail|issue|problem)|expired (\w+ )?cert|firewall
    hints:
      - network|dns\b|connectivity|tls\b|certificate|load balancer

  bad-failover:
    means: Ingestion failed over to the backup vendor, whose data is bad.
    says:
      - fail(ed|s|ing)? ?over|f[ae]ll(s|ing|en)? ?back|(switch|mov|swapp|cut over|flipp|chang|repoint)\w* (\S+ ){0,5}(backup|secondary|standby) & bad\b|wrong|poor|bias|inaccurate|faulty|worse|incorrect|corrupt|unreliable|skew|off\b|too (high|low|hot|warm|cold)|garbage|quality|{kw}|stale|frozen|inflated|error|broken|degraded
      - (backup|secondary|standby|fallback)('s)? (\S+ ){0,6}(bad\b|wrong|poor|bias|inaccurate|faulty|incorrect|corrupt|unreliable|skew|too (high|low|hot|warm|cold)|garbage|{kw}|frozen|inflated|mis ?calibrat)
      - (bad|wrong|poor|biased|inaccurate|faulty|unreliable) (\S+ ){0,4}(backup|secondary|standby|fallback|failover)
    allows: [outage, biased-values, unit-change, frozen-values, time-shift, feature-skew]
