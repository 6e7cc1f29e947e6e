# Faults of capacity: what a workload is given, and how much it asks for.
mechanisms:
  query-amplification:
    means: Each unit of work now issues thousands of small database queries where a few used to do.
    says:
      - n ?\+ ?1\b|n plus (one|1)|1 ?\+ ?n\b|chatty|chattiness
      - (query|queries|sql|statement|read|request|db|database) (count |volume )?(amplif|explosion|storm|flood|fan ?out|blow ?up|multiplication|bloat|inflation)
      - "{many} (of )?({adjective} ){0,4}{queries}"
      - (more|extra|additional|redundant|repeated|unbatched|individual|separate) (\w+ ){0,2}{sql} & per\b|each|every|than
      - "{sql} (count|volume|rate|per \\w+|each build|traffic)|(number|count|volume) of ~ {sql} & {grew}"
      - (amplif|multipl[yi]|inflat|explod|balloon)\w* ~ ({sql}|(database|db) (work|load|traffic|access))
      - "{sql} (\\w+ ){0,2}(explod|balloon|multiplied|skyrocket|soared|shot up|jumped|surged|fan(s|ned)? out)"
      - "{sql} ~ (per|for (each|every)) (\\w+ )?(row|minute|lag|hour|zone|item|record|value|point|timestamp|feature\\b[^ ]|cell|reading|sample)"
      - per (row|minute|lag|hour|item|record|value|point|timestamp) ~ ({sql}|querying|fetch|reads?)
      - (query|row|minute|record|value|statement) by (query|row|minute|record|value|statement)|one (\w+ ){0,2}at a time|one by one|individually|separately|piecemeal & {sql}|read|fetch|load|pull|database|postgres|db\b|look
      - (in|inside|within) a (\w+ )?loop|loops? over|looping|unbatched|lost (its |the )?batching|{not} batch|instead of (\w+ ){0,2}(batch|bulk|set based|aggregate) & {sql}|database|postgres|db\b
      - (hammer|flood|bombard|pound|spam|swamp|pummel|pepper)\w* ~ (database|postgres|db\b)
      - (database|postgres|db\b) ~ ((thousands|hundreds) of times|\d[\d,]{2,} times|once (per|for)|separately for (each|every)|over and over|far more often|too (often|many times))
      - "{many} ~ (calls|trips|requests|reads|fetches) (to|against|on|from) (the )?(database|postgres|db)"
      - (trip|call|request) to (the )?(database|postgres|db) (per|for (each|every))
      - (high|large|elevated|abnormal|excessive|huge) (\w+ ){0,2}{sql} (count|volume|per build|rate)
      - "{sql} (count |volume )?per (\\w+ )?(build|run|request) ~ ((far|well|way) (above|over|beyond|higher)|high\\b|higher|up\\b)"
      - "{sql} (\\w+ )?(at|on|for) (each|every) (step|iteration|minute|row|pass)"
      - (ask|hit|call|quer(y|ies|ying)|goes to)\w* (the )?(database|postgres|db) for (each|every)
      - (flood|swamp|bombard|hammer|inundat|overwhelm|drown)\w* (with|by|in) ~ {sql}
      - (trip|call|request|read|fetch) (per|for (each|every)) (single )?(\w+ )?(row|minute|lag|point|value|reading|record)
    hints:
      - minute (resolution|level|granularity) & lag|read|quer|feature
      - "{sql}|database|postgres|db\\b & thousands?\\b|hundreds|hundredfold|far more|many more|too many|so many|for (each|every) (\\w+ )?(minute|row|point|value|reading|lag)"
      - "{sql} & from (\\w+ )?(\\d|three|four|a few|a handful) (\\w+ ){0,3}to (\\S+ ){0,2}\\d[\\d,]{2,}"
      - ({many}) (of )?(small|tiny|little|single|individual|separate|point) (\w+ )?({reads}|{sql})
      - "{sql}|database|postgres|db\\b & (each|every) (single |individual )?(\\w+ )?(minute|row|point|value|reading|lag|timestamp|sample) & own\\b|separate|individual|once|one\\b|ask|fetch|goes|hit"
      - (small|tiny|separate|individual|single row) (\w+ )?({reads}|{sql}) & instead of|rather than|used to|replac|where
      - (more|too many) (\w+ ){0,2}{reads} & database|postgres|db\b
      - "{many} (\\w+ ){0,2}(small|tiny|little) (ones|pieces|\\w+s\\b) & {sql}|{reads}|database|postgres"
      - database|postgres|db\b|{sql} & per (\w+ )?(build|run) & \d,?\d{3}\b|thousand & now\b|instead|used to|once|from|than|before
      - lag resolution (\S+ ){0,5}minute & database|postgres|{sql}|scan
      - loop & {reads}|{sql}
    allows: [missing-index, pool-exhaustion, code-error, traffic-surge]

  memory-limit:
    means: The container's memory limit was set below what it needs, so it is OOM-killed.
    says:
      - "{memory} (\\w+ )?{limit}|{limit} (on|of|for) (\\w+ )?{memory}|limits\\.memory & {lowered}|{too_small}|{below}|{exceeds}|hit|only|oom|\\d+ ?mi?b?\\b"
      - ({lowered})\w* (\S+ ){0,5}{memory}
      - "{memory} ~ ({lowered}|too (low|small|tight|little)|insufficient|under ?(siz|provision))"
      - (too little|insufficient|inadequate|under ?(sized|provisioned|allocated)|(not|no longer|without) (\w+ ){0,2}enough|less|short (of|on)|starved (of|for)|lacks?( the| enough)?) {memory}
      - "{memory} starv|{memory} (set |is |was )?(to|at) \\d+ ?mi"
      - "{not} fits? & {memory}|\\d+ ?mi?b?\\b"
      - (needs?|requires?|uses?|wants?) more {memory} than
      - \d+ ?mi?b?\b & {limit}|{lowered}|only|just|gave|given & oom|kill|crash|{too_small}|needs?|137|dies
    hints:
      - oom|out of (memory|ram)|exit(s|ed)? (with )?(code |status )?137|memory exhaustion|exhaust\w* (\w+ )?memory
      - kill\w* ~ (for|over) ~ {memory}
      - "{memory}|\\d+ ?mi?b?\\b & {not} (fit|hold|enough)|{too_small}|more than (it|the \\w+) (is |was )?(allowed|given|granted|has)|{exceeds} & kill|crash|dies|terminat|evict|restart|model"
      - kernel|kubelet|cgroup|kubernetes|k8s & kill|reap|terminat|shoot & {memory}|footprint|\d+ ?mi?b?\b|room|too big|{not} fit
      - "{memory}|footprint & {limit}|allowed|allotted|granted|given|permitted & {exceeds}|{too_small}|{lowered}|{below}|more|hits?\\b"
      - (runs?|ran|running) (short|low) (of|on) {memory}
      - \d+ ?(mi?b?|megabytes)\b & allowed|{limit}|only|given|left|{lowered} & needs?|wants?|requires?|uses|takes|{not} (fit|enough|load)|too 
      - memory ?= ?\d+mi
    unless: [memory-leak]
    allows: [slow-model, failed-rollout]

  memory-leak:
    means: The process keeps hold of memory that it no longer needs, and grows until it is killed.
    says:
      - "{memory} leak|leak\\w* ~ {memory}|leaky"
      - "{memory} & (grow|climb|ris|increas|creep|ramp|accumulat)\\w* (\\w+ ){0,2}(steadily|continuously|unbounded|without (bound|limit)|over time|until|with (each|every)|on (each|every)|per \\w+|forever|linearly|monotonic)|(steadily|keeps?|kept|continuous(ly)?|ever|unbounded|gradual(ly)?|steady) (\\w+ )?(grow|climb|ris|increas|creep)|sawtooth"
      - (unbounded|ever growing|growing) ~ (cache|list|buffer|dict|map|history|queue)
      - (cache|list|buffer|dict|memory|objects?|results?|arrays?|entries) & {not} (\w+ )?(freed?|frees|releas|evict|clear|prun|trimm|garbage)|(no|without) (\w+ )?eviction|grows? (forever|without)
      - (retain|keep|hold|hoard|accumulat)\w* (\w+ ){0,2}(every|all|each) & {memory}|oom
    allows: [code-error]

  cpu-limit:
    means: The container's CPU limit was cut, so the same work is throttled and takes longer.
    says:
      - "{cpu} (\\w+ )?{limit}|{limit} (on|of|for) (\\w+ )?{cpu}|limits\\.cpu & {lowered}|{too_small}|{below}|{exceeds}|hit|only|throttl|pinned|pegged|against"
      - "{cpu} (is |was |being |gets? |heavily |severely )*(throttl|starv|capp|constrain|limited|restrict|ration|depriv)"
      - (throttl|starv)\w* ~ {cpu}|cfs (throttl|quota|period)|cgroup (\w+ )?(throttl|quota)
      - ({lowered})\w* (\S+ ){0,5}{cpu}
      - "{cpu} ~ ({lowered}|too (low|small|tight|little)|insufficient|under ?(siz|provision))"
      - (too little|insufficient|inadequate|under ?(sized|provisioned|allocated)|(not|no longer|without) (\w+ ){0,2}enough|less|short (of|on)|lacks?( the| enough)?|sliver of|slice of|fraction of|(twentieth|tenth|percent|%) of|0\.\d+( of)?) (an? |one |the |its )?(single )?{cpu}
      - \d+ ?% of (a|one) {cpu}|only ~ (\d+ ?millicores?|\d{2,3}m (of )?cpu)
      - throttl & kernel|cgroup|container|pod\b|kubelet|kubernetes|scheduler|\d{2,3}m\b|right ?siz|resource limit
    hints:
      - throttl
      - "{cpu} (saturat|pressure|bound|contention|exhaust)\\w* & {limit}"
      - \d+ ?millicores?|cpu ?= ?\d+m|\d{2,3}m (of )?cpu|cpu (\S+ ){0,5}\d{2,3}m\b
      - "{cpu} & {lowered}|{too_small}|barely|hardly|allowed (only|just)|rationed|{not} get enough"
      - "{cpu} & {limit}|allowed|allotted|granted|given|permitted|gets?\\b & {lowered}|{too_small}|only|little|fraction|sliver|right ?siz|hits?\\b|exhaust|uses? up|burns|pause"
      - (fewer|less|hardly any|barely any|little|scarce) (\w+ )?({cpu}|cycles|time ?slices)
      - (almost|next to|virtually|practically) no {cpu}
      - "{cpu} (\\w+ )?{limit} & {exceeds}|paus|held back|waits?"

  slow-model:
    means: A far heavier model was promoted to production, so inference takes much longer.
    says:
      - (slower|heav|larg|bigg|huge|giant|expensive|costl|complex|oversiz|bloat|bulk|massive|deeper|intensive|hungry|demanding|elaborate|weight|sluggish|high latency)\w*,? ~ {model}
      - "{model} ~ (slower|heav|larger|bigger|expensive|costl|more complex|too (big|large|complex)|more (trees|compute|work|estimators)|takes? ~ (longer|seconds|\\d+(\\.\\d+)? ?s\\b)|needs? ~ (seconds|\\d+ ?s\\b))"
      - "{model} & {promoted} & (infer|predict|scor|serv|evaluat)\\w* (\\S+ ){0,4}({slow}|time|duration|\\d+(\\.\\d+)? ?s\\b|seconds)|({slow})\\w* ~ (infer|predict|scor|evaluat)|(seconds|\\d ?s|longer) (per|to|for) (\\w+ )?(infer|predict|scor|forecast|request|evaluat|run)|(more|many|\\d+) (trees|estimators)|far more (compute|work|expensive)"
      - "{model} (promotion|swap|switch|change|upgrade|alias)|(promot|swapp|switch)\\w* ~ {model} & {slow}"
      - "{model} (\\S+ ){0,8}(slower|heavier|(more|too) (expensive|costly|complex|demanding|compute))"
    hints:
      - "{model} & {promoted}|went live & {slow}|\\d+ ?s(ec\\w*)?\\b|seconds|compute|expensive|heav"
      - "{model} & {promoted} & (infer|predict|scor)\\w* (\\S+ ){0,4}({grew}|\\d+(\\.\\d+)? ?s\\b)|costl|longer|more (work|time)"
      - "{model} ~ slow\\b|slow,? ~ {model}"
      - (more|many|\d+x?) (\w+ )?(trees|estimators|parameters|layers)
      - "{model} & (more|extra|much|lot of) (\\w+ )?(comput|work|time|cpu|processing)"
    allows: [traffic-surge, cpu-limit]

  scaled-to-zero:
    means: The deployment was left at zero replicas, so nothing is running to answer.
    says:
      - scal\w* (\S+ ){0,5}(to|at) {zero}|scale to zero|zero scal
      - (zero|0) (desired |running |configured |requested |planning api )?{replicas}
      - (replica count|pod count|instance count|desired \w+|number of {replicas}) (\S+ ){0,5}{zero}|replicas? (\S+ ){0,3}(to|at|is|are|was|were|of|->) {zero}|replicas ?[:=] ?0\b|0/0\b
      - (scaled|spun|wound|turned|switched|shut|powered|taken|dial+ed) (\w+ ){0,3}(down|off|in\b|offline) & maintenance|{not} (\w+ ){0,3}(back|restor|again)|forg[eo]t|left\b|deliberate|on purpose|intentional|manual|someone|somebody|operator|no (\w+ )?{replicas}
      - (all|every) (\w+ ){0,3}{replicas} ~ (removed|scaled|taken (down|away))|remov\w* (all|every) (\w+ ){0,3}{replicas}
      - "{not} (\\w+ )?(scaled?|brought|bring|turned|switched|started) (\\w+ )?back"
      - no (\w+ )?{replicas} & desired|spec\b|configured|manifest|requested|asks? for|maintenance|set to|told to
    hints:
      - no (running |live )?(replicas|pods|instances)|scaled down|(not|without) (\w+ ){0,2}any (\w+ )?(replicas|pods|instances)
      - park|mothball|(shut|turn|switch|took|take|spun|stopp)\w* (\w+ ){0,2}(down|off|offline)|stopped|drained & maintenance|{not} (\w+ ){0,3}back|forg[eo]t|deliberate|on purpose|intentional
      - (nothing|no \w+) (is |are )?(running|deployed|scheduled) & desired|told|asked|configured|maintenance|scal|replica|manifest
      - (count|number|size|scale) (\w+ ){0,2}(to|is|at) {zero} & running|{replicas}|cop(y|ies)
    unless: [bad-probe, wrong-selector, failed-rollout]
    allows: [outage]

  pool-exhaustion:
    means: Every connection in the database pool is taken, so requests wait for one and time out.
    says:
      - pool & exhaust|saturat|deplet|starv|drain|full\b|empty|{too_small}|{lowered}|maxed|used up|r[au]ns? (out|dry)|limit reached|all (\w+ ){0,2}(in use|busy|taken|checked out)|size (of |to |is |= ?)?[0-2]\b|wait|is taken|(none|nothing) (free|left|available)|single connection
      - (out of|no (free|available|spare|idle)|too (many|few)|not enough|exhaust\w*|leak\w*|used up( all)?|hog\w*) (\w+ ){0,2}(connections?|clients|connection slots)
      - connections? (slots? |limit )?(\w+ )?(leak|exhaust|starv|used up|maxed)|max connections|queuepool|pool ?timeout
      - connections? (\S+ ){0,6}{not} (\w+ )?(return|releas|clos|given back|hand)|({not}|without) (return|releas|clos|giv|hand)\w* ~ connections?
      - (wait|queu)\w* ~ for (a |an |the )?(\w+ ){0,2}connection
      - (all|every) (\w+ ){0,4}connections? ~ (busy|in use|taken|occupied|checked out|tied up)
    allows: [timeout-too-low, code-error]

  lock-held:
    means: A long transaction, such as a migration, holds a lock on a table, and other statements wait behind it.
    says:
      - (hold|held|took|take|taking|acquir|grabb|kept|keep)\w* ~ locks?\b|locks? ~ (held|taken|block|never released|not released)
      - (exclusive|table|row|ddl|advisory|relation) (level )?lock|accessexclusive|lock (contention|wait|timeout|queue)|deadlock
      - (table|rows?|relation) (\w+ ){0,2}locked|lock(ed|s|ing) (up )?(the |a )?(\S+ )?(table|raw\.|features\.|ml\.|planning\.)
      - (block|wait|stuck|queu|stall|hang)\w* ~ (on|by|behind|for) ~ (locks?\b|migration|transaction|alter table|ddl)
      - (migration|transaction|alter table|ddl) & block(s|ed|ing)|uncommitted|{not} commit|left open|idle in transaction
    hints:
      - locks?\b|locked
    allows: [pool-exhaustion, schema-change, timeout-too-low]

  missing-index:
    means: An index was dropped, so queries scan the whole table.
    says:
      - ({missing}|(has|have|is|with) no\b|without)\w* (\S+ ){0,4}(index|indices|idx)|unindexed|not indexed
      - (index|indexes|indices|idx) (\S+ ){0,6}({missing}|invalid|no longer (exists|there|present)|not exist)
    hints:
      - (bec[ao]me|turned into|f[ae]ll\w* back to|now (do|does|use|run)s?) ~ (seq|sequential|full) ?(table )?scan|(scan|read)\w* the (whole|entire|full) table
    allows: [schema-change]

  retry-storm:
    means: A client retries failed calls at once and without limit, and the retries multiply the load.
    says:
      - retr(y|ies) (storm|flood|loop|amplif|avalanche|cascade)|thundering herd
      - (aggressive|unbounded|unlimited|infinite|endless|excessive|immediate|tight|rapid|{many})\w* ~ (retr(y|ies)|re ?attempts)
      - retr(y|ies|ied|ying)|attempts|re ?(send|attempt|issu)|tr(y|ies|ying|ied) again & (no|without|zero|removed?|dropped|disabled) (\w+ ){0,2}(back ?off|delay|pause|wait|limit|jitter)|back ?off ~ (removed|zero|0\b|disabled)|hammer|flood|overwhelm|overload|amplif|multipl|swamp|immediately|instantly|aggressively|endlessly|tight loop|at once
      - (max )?retr(y|ies) (count |limit |attempts )?~ (raised|increased|bumped)
    allows: [rate-limited, outage, traffic-surge, timeout-too-low, slow-vendor, code-error]

  traffic-surge:
    means: Far more requests arrive than the service was sized for.
    says:
      - (traffic|request|workload) (surge|spike|burst|flood)|(surge|spike|burst|flood) (of|in) (\w+ )?(traffic|requests)
      - (increased|higher|heavy|excessive|far more) (\w+ )?(traffic|request volume|job volume|concurrency)|far more requests arrive
    hints:
      - overload|(worker|thread) (pool )?(exhaust|saturat|starv)|resource (saturation|contention|exhaustion)|noisy neighbo|gc (pause|pressure)|garbage collect|(memory|cpu) (pressure|saturat|contention|spike)

  disk-full:
    means: A volume has run out of space, so writes fail.
    says:
      - (disk|volume|storage|filesystem|pvc) ~ (full\b|filled|exhaust|pressure|out of space)|full (disk|volume)|no space left|out of (disk|space)|enospc
    hints:
      - disks?\b
