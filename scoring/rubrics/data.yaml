# Faults in the data: what arrives, what does not, and what it means.
mechanisms:
  frozen-values:
    means: The feed repeats the same values under fresh timestamps.
    says:
      - (frozen|stuck|static|constant|identical|unchanging|unchanged|unvarying|invariant|repeat\w*|repetitive|flat|flatlined?|cached|replayed|recycled|canned),? (\w+ ){0,2}{data}
      - "{data} ~ (frozen|froze|stuck|static\\b|constant\\b|identical|unchanging|repeat(s|ing)?\\b|flat\\b|flat ?lin|pinned|(stay|remain|are|is)\\w* (exactly )?(the same|unchanged))"
      - (repeat|replay|re ?(send|sent|serv|publish|issu|emit|us|stamp|dat)|recycl|echo|parrot|loop|regurgitat)\w* ~ (same|one|single|last|old|identical|previous|earlier|stale|cached) ~ {data}
      - ({send})\w* ~ (the same|one|a single) (\w+ ){0,2}{data} & again|repeated|over and over|every|each|keeps?|kept|timestamps?|time stamps?|always|since
      - (the )?same (\w+ ){0,2}{data} & over and over|again and again|every (poll|time|minute|call|request)|each (poll|time|minute|call|request)|repeatedly
      - "({data}|{feed}) ~ (not|never|no longer|stopped|ceased to) (\\w+ly )?(chang|var(y|ie)|mov(e|ing)|fluctuat|budg)"
      - (zero|no|without|lost( all)?) (\w+ )?(varian|variab|variation)|flat ?lin
      - (fresh|new|current|advancing|updated|moving|newer) (\w+ )?(time ?stamps?|dates?|times\b)|time ?stamps? ~ (advanc|fresh|mov|updat|tick|chang)|re ?stamp|only the (time|clock|date) & stale|old\b|same\b|identical|repeat|frozen|froze|stuck|cop(y|ies)|unchanged|{not} (updat|refresh)\w* ~ {data}|only the (time|clock|date)
      - "{feed} ~ (frozen|froze|stuck (on|at))|(frozen|stuck) ~ ({feed}|sensor)"
      - (cached|stale|old|same) cop(y|ies)|(old|stale|yesterday's|earlier|same|last) (\w+ )?{data} & as (if )?(\w+ ){0,2}(new|fresh|current|live)|(new|fresh|current) (time|date)|re ?(label|stamp|dat)
    hints:
      - stale (\w+ ){0,2}(values?|readings?|observations?|snapshot)|({send})\w* stale (\w+ )?data
      - (same|identical) (\w+ ){0,2}{data}|{data} ~ (the same|identical)
      - "{data} ~ stale|stale ~ {data} & fresh|current|time ?stamps?|on time|still (arriv|respond|answer|send|deliver)"
      - carbon cop|st(ood|ands?|anding) still|cop(y|ies) of the (one|last|previous|same)|(same|identical) (as|to) the (one|last|previous)|groundhog|on (repeat|a loop)|broken record
      - "{data}|{feed} & stuck|frozen|froze|freez|identical|repeat(s|ing)\\b|replay|{not} (\\w+ )?(chang|var(y|ies)\\b)|unchanging|constant\\b"
      - (minutes|hour|polls) (straight|in a row|running|on end)|same (\w+ ){0,2}(for|since|all) & {data}|thermometer|degrees
    allows: [feed-stopped]
    alike: [duplicate-rows]

  schema-change:
    means: The supplier renamed a field in its payload, which no longer fits the contract.
    says:
      - renam|re ?label+ed ~ (field|column|key)
      - (schema|contract|format|payload|shape|structure|layout|api|interface|field names?|json) (\w+ ){0,2}(chang|drift|mismatch|break|evol|migrat|differ|incompatib|revis|switch|moved)
      - (chang|alter|modif|switch|revis|restructur|reshap|break|broke|new\b|different|incompatible|unexpected|updated)\w* ~ (schema|contract|format\b|shape|structure|layout|field|column name|key names?|(payload|response) (version|keys?))
      - (field|column|key|attribute|property|load mw) ~ ({missing}|no longer (\w+ )?(present|there|exists?|sent|includ)|not (present|there|found)|now (called|named)|(is|was) replaced|became|has a (new|different) name)
      - ({missing}|no longer (\w+ ){1,2}|without)\w* ?(the |a |an |its )?(required |expected |mandatory )?(load mw|(\w+ ){0,2}(field|column|attribute)\b)
      - demand kw & load mw|instead|new\b|now\b|field
      - (different|new|another|other) (\w+ )?(name|key)\b & {data}|field|json
      - (different|new|unexpected|unknown|other|changed) (json )?(keys|fields|columns|attributes)
      - (alter|chang|modif|restructur|rework|redesign)\w* (its|their|the) (\w+ )?(response|payload|json|output|messages?|records?)\b
      - "{not} find (the |a )?(\\w+ )?(field|key|column|load mw)"
      - ({changed})\w* (the |its )?names? of|(field|column|key|attribute) names? (did|changed|differ|(have|has) changed)|(laid out|structured|shaped|formatted|named|organi[sz]ed) differently
    hints:
      - contract ?violat|violat\w* ~ (contract|schema)|(not|no longer) (match|conform|fit|satisf|follow|meet)\w* ~ (contract|schema|expect)
      - (payload|response|json|record|message)s? & (not|no longer) (\w+ )?(contain|includ|ha(ve|s)|carr)\w* (the )?(load mw|(\w+ ){0,2}(field|key))|new (api )?version|breaking change
      - (fail|break|broke|reject)\w* ~ (contract|schema)|(contract|schema) (validation |check )?(fail|error|reject)
    allows: [unit-change, feature-skew, missing-config, feed-stopped, code-error]

  unit-change:
    means: The supplier sends its values in another unit, such as kW for MW, under the same name.
    says:
      - units? (of measure\w* )?(\w+ )?(chang|mismatch|error|switch|conver|mix|shift|differ|drift|confusion|swap|bug|inconsisten|problem|issue|regression|flip|discrepanc|scal)
      - ({changed}|{wrong}|another|other|smaller|mixed|new\b|inconsistent|unexpected)\w* ~ units?\b
      - (in|to|as|into|sends?|sending|sent|reports?|reporting|reported|now|are|is|holds?|contains?|carr\w+|emits?|emitting|delivers?|delivering|uses?|using|writes?|returns?|returning|->) {kw}
      - "{kw} ~ (instead|rather|not|where|vs|versus|for|as|values?|scale|figures|numbers|readings)|mw ?(/|->|vs) ?kw|kw ?(/|->) ?mw"
      - "{thousandfold}"
      - (scal(e|ing)|magnitude) (\w+ )?(chang|error|mismatch|shift|jump)|({wrong}|different|{changed})\w* (the |its )?(scale|scaling|magnitude)|(mis|re) ?scal
      - orders? of magnitude (\w+ )?(too|larger|higher|bigger|off|above|greater)
      - "{kw} & mw\\b|megawatt"
      - units? of ~ (chang|switch|differ|flipp|(is|was|are) (now|wrong))
    hints:
      - "{kw}|orders? of magnitude|(thousand|1,?000) & too\\b|times|x\\b|off\\b|(larger|bigger|higher) than (\\w+ )?(before|usual|normal|expected)"
      - \d{3}(\.\d+)?\b (\S+ ){0,8}\d{3},?\d{3}\b|hundreds of thousands
    allows: [biased-values, schema-change]
    alike: [feature-skew]

  feature-skew:
    means: The features that the model is served no longer mean what they meant when it was trained.
    says:
      - skew\b & feature|train|serv|unit|model
      - train\w* ?(/|vs |versus |and |to )?(serv|inference)\w* (\w+ )?(skew|mismatch|gap|drift|inconsisten|discrepanc)
      - train(ed|ing)|fitted|fit on|learn(ed|t)|model (\w+ )?(expect|assum)|retrain & {kw}|mw\b|megawatt|units?\b|scale|{thousandfold}|differ|mismatch|no longer (match|mean|agree|line)|not match|magnitude
      - features?\b|lags?\b|inputs?\b|columns?\b & {kw}|{thousandfold}|({changed}|{wrong}|another)\w* ~ (units?\b|scale|scaling)|units? (\w+ )?(chang|mismatch|error|switch|conver|bug)|(mis|re) ?scal|scal(e|ing) (chang|error|mismatch|bug)
      - "{kw} & mw\\b|megawatt"
      - units? (mismatch|change|error|bug|conversion)|(wrong|different) units?
      - features?\b ~ (distribution|definition|semantics|meaning) & {changed}|shift|drift
    hints:
      - model & (not|no longer) (\w+ ){0,3}(units?|scale)|(different|another|other|wrong) (units?|scale|magnitude|range)|(never|not) (seen|saw|trained|built|fitted)
      - train & features?\b|inputs?\b & differ|mismatch|inconsistent|diverg|disagree|(not|no longer) (match|agree|line|resembl|correspond)|normali[sz]|scale|outside|out of
      - features?\b & {changed} & (without|not|never) (\w+ )?retrain
      - features? (units?|scal\w+) & chang|did\b|wrong|differ
    allows: [code-error, schema-change, biased-values, frozen-values]
    alike: [unit-change]

  feed-stopped:
    means: The supplier still answers but has stopped publishing new data.
    says:
      - "{not} (\\w+ly )?({send})\\w* ~ ({data}|anything|new|fresh)"
      - "{feed} (\\S+ ){0,3}(stopped|stops|stall|halt|ceas|paus|dried|dry\\b|silent|quiet|dark\\b|dead\\b|died|hung|stuck|froze|frozen|idle|interrupt|stoppage|suspend|ended|cut off|quit)"
      - (stalled|stopped|halted|silent|paused|dead|stuck|frozen|interrupted|suspended|hung) (\w+ ){0,2}{feed}|(stall|halt|stoppage|interruption|pause) (in|of|at) ~ {feed}
      - (stopped|ceased|quit|no longer|not) (\w+ly )?(export|emit|publish|deliver|send|transmit|report|produc|stream)
      - "{data} ~ (stopped|ceased|no longer|not) (arriv|com(e|ing)|flow|being (sent|export|publish|produc|deliver))"
      - ({send}|answer|respond|com(e|es|ing) back)\w* ~ (empty|nothing\b|no (\w+ )?(data|rows|records|readings))|empty (\w+ )?(responses?|payloads?|batch|results?|pages?|lists?)
      - (stopped|not|no longer) (advanc|updat|progress|mov)\w* & at (the )?source|(historian|vendor|feed|upstream|telemetry|export)('s)? (\w+ ){0,3}(stopped|not|no longer) (advanc|updat|progress)
    hints:
      - (no|zero|nothing|without( any)?) (new|fresh|newer|recent|further|more)\b & {feed}|{send}|arriv|com(e|ing)
      - (no|zero|0) (new )?(rows|records|readings|data|points) & {feed}|poll|ask|200\b|succe
      - "{feed} & (turned|switched|shut) off|dried up|r[au]n dry|(went|gone|fallen|fell) (silent|quiet|dark)|nothing (new|since|after)|no longer (\\w+ )?(arriv|flow|com)|ends at|stops at"
      - (newest|latest|last|most recent) (\w+ )?{data} & nothing|no (\w+ )?(newer|later|more|further)
    unless: [partial-data]
    allows: [schedule-paused]
    alike: [frozen-values, outage, slow-vendor]

  partial-data:
    means: The supplier has stopped sending one zone, while the others still arrive.
    says:
      - (one|single|1|a|some|certain|specific|particular|two|subset of( the)?) ((or|more|of|the|its|four|4|load|demand|grid|single|specific|whole|entire) ){0,4}({zone})\b|{zone_name} & {missing}|{not} ({send}|includ|arriv|appear|cover|contain|com|advanc|receiv)|stopped|stall|ceas|halt|silent|dark\b|quiet|no (\w+ ){0,2}{data}|nothing|gaps?\b|exclud|skip|stale|empty|blank|incomplete|fell out|dropout
      - ({missing})\w* ((a|an|the|one|load|demand) ){0,3}({zone})\b|({zone}) (\w+ )?({missing}|dropout|gap|outage)
      - (three|3|two|2) (of|out of) (the |its )?(four|4)\b|3/4 (\w+ )?{zone}|(only|just) (\w+ ){0,2}(three|3|two|some|part|a subset|half|75|50)\b & {zone}
      - partial(ly)? (\w+ )?({data}|feed|export|deliver|coverage|loss|outage)|(incomplete|reduced|fewer) (\w+ )?({zone}|coverage)
      - only (a )?(part|some|subset|portion|fraction) of ~ {data}|all but one (\w+ )?{zone}
      - (every|all|other) (\w+ ){0,2}({zone}) (except|but|apart from|other than)
    hints:
      - ({send})\w* incomplete
      - (quarter|part|portion|subset|slice|25 ?%) of the & {missing}|{not} {send}|stopped
      - "{zone_name}|(one|a single|1) (\\w+ ){0,3}({zone})\\b & {missing}|stopped|silent|(not|no longer) (\\w+ )?({send}|there|in\\b)|no (\\w+ )?(rows|data|readings)"
      - only (three|3)\b|(three|3) (\w+ )?(instead of|rather than|not) (four|4)
      - (one|a single) (\w+ )?({zone})\b & hole|gap|blank|empty
    allows: [feed-stopped, schema-change, frozen-values]

  time-shift:
    means: Timestamps are written in the wrong time zone, so every reading is shifted by whole hours.
    says:
      - time ?zone|tz\b|utc offset|daylight saving|dst\b|clock (skew|drift|offset|error)|time (shift|offset|skew)|naive (date)?time
      - (time ?stamps?|clock|times\b|stamped|dated) ~ (shift|offset|skew|ahead|behind|in the future|off by|misalign|displac|(hours?|\dh) (early|late|off|ahead|behind|out))
      - (shift|offset|skew|mov|misalign|displac|future dat)\w* ~ (time ?stamps?|by ~ (hours?|\d+ ?h\b))
      - local time|utc ?[+-] ?\d & utc|stamp|instead|report|send|label
      - (hours?|\d ?h) (in|into) the future|(hours?|\d ?h) (ahead of|behind) (utc|real|the clock|now)
      - (wrong|incorrect|future) (time ?stamps?|hours?|time of day)
    allows: [code-error, biased-values, feature-skew, schema-change]

  duplicate-rows:
    means: The same records are stored more than once, so totals are inflated.
    says:
      - duplicat|dupes?\b|double (count|insert|writ|ingest|load|stor|deliver|send|sent)
      - "{data} (\\S+ ){0,4}(twice|two times|more than once|multiple times|several times)|(count|insert|writ|stor|ingest|sen[dt]|deliver)\\w* ~ (twice|more than once)"
      - (dedup|de dup|idempoten|unique|upsert|on conflict)\w* & {missing}|broke|disabled|no longer|not\b
      - (two|multiple|several|extra) copies of
    allows: [code-error, frozen-values, biased-values, missing-index]

  biased-values:
    means: A sensor reports plausible values that are consistently too high or too low.
    says:
      - bias|mis ?calibrat|(out of|lost|bad|wrong) calibration|calibration (error|drift|fault|offset)|systematic(ally)? (\w+ )?(error|offset|high|low|wrong|off|over|under)
      - (lying|faulty|drifting|broken|bad|defective|inaccurate) (\w+ )?(sensor|meter|thermometer|station|gauge)|(sensor|meter|metering|thermometer)s? ~ (drift|lie|lying|fault|reads? (high|low|hot|cold))
      - "{data} (\\S+ ){0,5}(too (high|low|warm|hot|cold)|inflated|overstat|understat|skewed|(%|percent|degrees?|°c) (\\w+ )?(high|low|above|below|off|warm|cold|hot))"
      - (over|under) ?(report|stat|read)|(constant|fixed|steady|consistent) (\w+ )?(offset|error|factor)
      - (wrong|incorrect|inaccurate|false|inflated|skewed|distorted) (but (\w+ )?plausible )?(\w+ )?(values|readings|temperatures|measurements|observations|numbers|figures)|plausible (looking )?but (\w+ )?(wrong|false|incorrect)
      - (scal|multipl|inflat)\w* ~ by (about |roughly )?([01]\.\d+|\d\d? ?(%|percent))
      - (reads?|reading|reports?|reporting|runs?|running) ~ (%|percent|degrees?|\d+%) (too )?(high|low|hot|cold|warm|above|below)
      - (sensor|meter|thermometer|gauge)s? ~ (faulty|broken|defective|wrong|off\b)
    hints:
      - noisy|irregular|erratic|corrupt|garbage\b[^ ]|garbled
    allows: [bad-failover]

  stale-model:
    means: Production serves an old model, fitted to data that no longer describes demand.
    says:
      - (stale|old|older|outdated|out of date|obsolete|ancient|aged|previous|earlier|superseded|retired|legacy|archived|last year's) (\w+ ){0,2}{model}
      - "{model} ~ (stale|outdated|out of date|obsolete|too old|(months?|years?) old|(not|never) (been )?(re ?train|refresh|refit))"
      - (train|fit)\w* ~ (old|outdated|stale|last (year|season)|(months|years?|long) ago|different season|another season|earlier)
      - (roll\w* back|revert\w*|point\w* back) & {model} & old|earlier|previous|v\d|version
      - (concept|model) drift
      - "{model} from ~ ((months|years?|long) ago|last (year|season)|20\\d\\d)"
    allows: [feature-skew, biased-values]

  threshold-too-strict:
    means: A quality check's threshold was tightened until it rejects good data.
    says:
      - threshold|tolerance|bounds?\b|gate\b|check\b|validation|(allowed|accepted|valid|permitted) (range|band|maximum|age) & too (strict|tight|low|narrow|aggressive|sensitive|small|restrictive|harsh)|tighten|stricter|narrow(ed|ing)|over ?(ly )?(strict|tight|sensitive|zealous|aggressive)|unrealistic
      - (threshold|tolerance|bounds?\b|max\w* (\w+ )?(age|load|demand)) (\S+ ){0,5}({lowered}|misconfigur|set (too|below))|({lowered}|misconfigur)\w* (\S+ ){0,4}(threshold|tolerance|bound\b)
      - (reject|fail|hold|block|flag)\w* ~ (good|valid|normal|healthy|legitimate|correct|ordinary) (\w+ )?({data}|forecasts?|inputs?) & threshold|gate|check|limit|bound
    hints:
      - check|gate\b & (limit|maximum|minimum) ~ ({lowered})
