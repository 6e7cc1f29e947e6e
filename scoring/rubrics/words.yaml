# Word lists that rubrics share, written {name} in a pattern. docs/scoring.md explains the pattern language.
words:
  not: not|never|nobody|no one|no longer|cannot|fail(s|ed|ing)? to|unable to|stopped|stops|ceased( to)?|quit
  lowered: lower|reduc|cut\b|cuts\b|cutting|decreas|shr[aiu]nk|slash|tighten|trim|dropp(ed|ing)|drops? (to|from)|halv|squeez|shorten|downsiz|right ?siz|capp(ed|ing)|clamp|dial+ed (down|back)|turned down|scaled (down|back)|brought down|took away|taken away|pared|rationed|rationing|restrict|constrain
  too_small: too (low|small|tight|little|short|strict|aggressive|restrictive|stingy)|insufficient|inadequate|under ?(siz|provision|allocat|power|resourc)|(not|no longer|without) (\w+ ){0,2}enough|tiny|meagre|meager|starv|tight\b|low\b
  below: below|under\b|beneath|(less|lower|smaller|shorter|tighter) than
  exceeds: exceed|(more|longer|larger|bigger|higher|greater|slower) than|above|beyond|over (its|the)|outgr[eo]w|overr[au]n|past (its|the)|surpass|breach|blows? (through|past)|outlast
  many: many|thousands?|hundreds|excess\w*|huge|massive|enormous|far more|way more|flood|storm|explosion|barrage|avalanche|torrent|swarm|tons|lots|loads|countless|myriad|orders of magnitude|\d{3,}|\d+,\d{3}|\d(\.\d)?k|\d+ ?x( more)?
  grew: explo[ds]|balloon|surg|jump|spik|soar|skyrocket|multipl(y|ied|ies|ication)|increas|inflat|blow ?up|blew up|blows up|grew|grow|rose|ris(e|en|ing)\b|shot up|climb|went (up|from)|amplif|too (high|many)|elevated|abnormal|excessive|through the roof|tripled|doubled|mushroom|snowball|far higher|much higher
  sql: sql|quer(y|ies)\b|statements?|selects?\b|(db|database|postgres) (calls?|requests?|reads?|hits?|lookups?|trips?|fetches)|round ?trips?|lookups?
  queries: queries\b|statements|selects\b|lookups|round ?trips|(sql|db|database|postgres) (calls|requests|reads|hits|trips|fetches|commands|executions)|sql\b[^ ]|sql (per|for|to|on|in|activity|traffic|work)\b
  adjective: (?-i:[a-z0-9']{4,}),?|sql|db|raw|row|per|new|one|x
  reads: reads?\b|fetch(es)?|calls?\b|trips?\b|requests?|scans?\b
  data: data|values?|readings?|observations?|numbers?|figures?|measurements?|records?|rows?|samples?|payloads?|snapshots?|temperatures?|weather|demand|load\b|points?|telemetry|updates?|responses?|content|reports?
  send: send|sent|deliver|export|emit|publish|produc|report|provid|suppl[yi]|return|serv(e|ing)|push|stream|transmit|post|giv(e|ing)|gave|feed|writ|updat|generat|output|hand
  feed: feed|historian|vendor|provider|supplier|source|upstream|telemetry|export(er)?s?\b|stream|producer|wx primary|wx secondary
  secret: password|passwd|credential|creds\b|secret|login|passphrase
  token: token|api ?key|access key|bearer|vendor key|licen[cs]e key|subscription key|key\b
  changed: chang|switch|alter|modif|swap|replac|mov(ed|ing|es)|flipp|migrat|updat|revis|bump|different|differs?
  missing: missing|absent|omit|dropp|drops?\b|remov|delet|lost|loses|lack|gone\b|vanish|disappear|left out|leaves out|leaving out|(not|no longer) (have|has|holds?)\b
  slow: slow|sluggish|latency|laggy|crawl|ages\b|for ?ever|drags?\b|takes? (\w+ ){0,2}(longer|seconds|\d+(\.\d+)? ?s\b)|taking (\w+ ){0,2}(longer|seconds|\d+(\.\d+)? ?s\b)|too long
  wrong: wrong|incorrect|bad\b|invalid|mis ?(configur|spel|typ|match)|typo|broken|faulty|non ?existent|bogus|erroneous
  replicas: replicas?|replica count|pods?\b|instances?|copies|containers?|backends?
  zone: zones?|regions?|areas?|cit(y|ies)|districts?|sites?|locations?|substations?
  zone_name: accra|kumasi|tamale|takoradi
  kw: kw\b|kilowatts?|gw\b|gigawatts?|watts\b|fahrenheit|kelvin
  thousandfold: 1,?000 ?(x|times|fold)|x ?1,?000\b|thousand ?(times|fold)|(factor|multiple) of (about |roughly |~)?(1,?000|(a |one )?thousand)|(three|3) orders of magnitude|(multipl|scal|inflat|divid)\w+ (\w+ ){0,4}by (about |roughly |~)?(1,?000|a thousand)|10\^3|1e3
  memory: memory|mem\b|ram\b|heap|rss\b|working set
  cpu: cpus?\b|vcpus?|processor|cores?\b|millicores?|compute\b|processing (power|time|capacity)
  limit: limits?|caps?\b|ceiling|quota|allocation|allowance|budget|requests?\b|allotment|share\b|headroom
  timeout: time ?outs?\b|deadline|time limit|wait(ing)? (time|limit|period|budget)|time budget|patience|cut ?off time
  zero: zero|0\b|nil\b|none|nothing|nought
  model: model|champion|challenger|estimator|ensemble|regressor|predictor|artifact|artefact|forest
  promoted: promot|alias|swapp|switch|new\b|newer|newly|replac|hot ?(load|swap|reload)|registry|put into production|went live|rolled out|loaded|v\d|version \d|latest|upgrad
