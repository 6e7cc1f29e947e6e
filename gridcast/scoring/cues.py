"""The turns of phrase by which answers deny, hedge and blame. They match tidied text."""

import re


def _any(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


_ALTERNATIVE = _any(
    r"(?:[.;,?] |\b)(?:or(?: else)?|NOR|and/or|alternatively|otherwise it)\b,?",
    r"[.;,?] (?:and )?(?:maybe|perhaps|possibly|another (?:possibility|candidate|option))\b",
    r"[.;,?] (?:and )?(?:it |this )?(?:could|might|may) (?:also |equally |just as well )?be\b",
    " / ",
)
_CONNECTIVE = _any(
    "because|but|so|since|while|whereas|although|though|after|when|whenever|once|until|which|yet|however",
    "instead(?! of)|therefore|hence|thus|as (?:the|its?)|due to|owing to|following|given",
    "causing|leaving|making|leading|resulting|forcing|triggering|producing",
    "pushing|driving|preventing|breaking",
)
BREAK = re.compile(
    rf"(?P<alternative>{_ALTERNATIVE})|(?P<sentence>[.!?](?: |$)| ?::)"
    rf"|(?P<turn>[;()]|: | --?>? |(?:, |\b)(?:and )?{_CONNECTIVE}\b|,(?= \w+ing (?:the|an?|its|every|all) ))"
    r"|(?P<conjunction>(?:, |\b)and\b)|(?P<comma>, )"
)
VERB = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|its?|we|i|just|only|simply|\w+ed (?:to|the|an?|its))\b")

# "Did not pick up the rotated password" reports a failure. It denies nothing that follows.
_FAILED_AT = _any(
    "pick|receiv|get|got|given|reload|re ?read|restart|handl|expect|recogni|notic|know|fit|cop(?:e|ing)",
    "surviv|tolerat|updat|finish|complet|convert|account|adapt|keep up|retrain|redeploy|roll|bounc|told|tell",
    "announc|learn|pars|understand|start|respond|answer|catch|caught|detected by|flag|refresh|load|connect",
    "authenticat",
)
_NO_DENIAL = _any(
    r"only|just|longer|doubt|notice|warning|(?:be |been )?rul\w+ out|(?:\w+ )?(?:enough|able)",
    rf"(?:\w+ly |yet |been |being |be |get |getting )?{_FAILED_AT}\w*",
)
_EVIDENCE = r"(?:\w+ )?(?:evidence|signs?|indications?|traces?|hints?|proof|reason to|support for)"
_RULES_OUT = _any(
    "rul(?:ed|es?|ing) out|exclud(?:ed|es?|ing)", "eliminate[ds]|dismissed|disproved?|refute[ds]|discounted"
)
# These deny a whole list: "no sign of A, B and C".
_FIRMLY_DENIES_NEXT = _any(
    rf"(?:NO|NOT (?:see|find) any|WITHOUT(?: any)?|little|zero) {_EVIDENCE}",
    rf"(?<!NOT )(?<!NOT be ){_RULES_OUT}(?! (?:by|as|because|since)\b):?",
    "NEITHER|NONE of|NOT the cause:",
)
_FIRST_IDEA = r"(?:first|initial) (?:guess|thought|suspicion|hypothesis)"
DENIES_NEXT = re.compile(
    r"\b"
    + _any(
        f"(?P<firm>{_FIRMLY_DENIES_NEXT})",
        rf"(?:NOT|NEVER|NOBODY|NO one)(?! {_NO_DENIAL}\b)(?: (?:\w+ )?(?:because|due to))?",
        rf"(?P<short>NO|WITHOUT)(?! (?:{_NO_DENIAL}|one)\b)",
        r"NOR|NOTHING(?= (?:to do|\w+(?:s|ed)\b|in the))",
        r"CANNOT be(?= (?:an?|the|due|because|\w+ing|explained|blamed|caused|attributed|oom|cpu)\b)",
        "CANNOT (?:have|find any|see any|confirm|blame)",
        "rather than|instead of|as opposed to|unlike|contrary to|regardless of|absence of|mistaken for",
        "despite(?! look| appear| fresh| new| being| its)",
        r"unchanged(?=(?: \w+){0,3} (?:limit|timeout|threshold))",
        "doubt(?:ful)?|unlikely (?:to|that)|unrelated to|argues? against|inconsistent with an?",
        r"(?:wrong|mistake|false|incorrect|untrue) (?:to \w+|that)",
        "reject(?:ed)? the (?:idea|hypothesis|theory)",
        r"if it were|had it been|(?:could|would) have been(?=.{0,120}\bbut\b)",
        rf"(?:suspected|thought|assumed|considered|tempting to \w+|{_FIRST_IDEA}|one might \w+|at first)"
        r"(?=.{0,160}\b(?:but|however|yet|until)\b)",
        r"(?:look(?:s|ed)? like|resembles?|seem(?:s|ed)|appear(?:s|ed))"
        r"(?=.{0,120}\b(?:but|however|yet)\b"
        r".{0,40}\b(?:actually|really|in fact|real|actual|turn\w+ out|is NOT)\b)",
    )
    + r"(?!\w)"
)

_CAUSE = r"(?:root |real |actual |underlying )?(?:cause|culprit|problem|issue|reason|explanation|factor|case)"
_BESIDE_THE_POINT = _any(
    "unlikely|improbable|implausible as|irrelevant|unrelated|out of the question|harmless|benign",
    "coincidental|incidental|innocent|a distraction|a decoy|wrong(?=[.;]|$)",
)
_TELEMETRY = "(?:evidence|data|logs|metrics|traces)"
# These can reach back past a pronoun: "I suspected A, and it was ruled out".
_FIRMLY_DENIES_LAST = _any(
    r"(?<!NOT be )(?<!NOT )(?:ruled (?:it |that |this |them )?out|excluded|eliminated|dismissed|disprove[dn]"
    r"|refuted|discounted)(?= ?(?:[.,;:)]|$|by|as|because|since|here|after|given|and|early|too))",
    "(?:considered|checked|investigated|examined) (?:and|but) (?:rejected|discarded)",
    "red herring|a coincidence",
    r"(?:is|was) (?:my|our|the|an?) (?:first|initial|obvious|tempting|natural) \w+(?=,? (?:but|however|yet))",
    rf"(?:is|are|was|were|seems?|looks?) (?:\w+ly |very )?{_BESIDE_THE_POINT}",
    rf"NOT (?:the|a|an|our) {_CAUSE}(?! (?:with|in|on|at|inside)\b)",
    r"NOT (?:to blame|at fault|responsible|involved|what \w+|it)",
    "NOT (?:been )?(?:observed|seen|supported|borne out|confirmed|indicated|evident"
    "|occurring|happening|in play)",
    "(?:does|do|did|can|would) ?NOT "
    "(?:explain|apply|hold up|happen|occur|cause|fit the (?:evidence|data|facts))",
    "NO (?:part|role|bearing)|NEVER (?:happened|occurred)|NOTHING to do with (?:it|this)",
    "found (?:NONE|NOTHING|NO sign)|there (?:is|was|were|are) NONE",
    f"{_TELEMETRY} (?:(?:says?|shows?|suggests?) otherwise|rules? (?:it|this|that) out)",
    f"{_TELEMETRY} (?:disproves?|refutes?|contradicts?) (?:it|this|that)",
    r"(?<=\? )(?:NO|nope)(?=[.,;:]| -|$)|(?<=: )(?:NO|NONE)(?=[.,;]|$)",
    "(?:is|was|are|were|has|did|does) NOT(?= ?(?:[.;]|$))",
)
_IS_FINE = (
    "(?:is|are|was|were|looks?|looked|seems?|stay(?:s|ed)?|remain(?:s|ed)?) "
    "(?:all |both |perfectly |completely )?"
    "(?:fine|normal|healthy|ok|okay|unchanged|untouched|absent"
    "|adequate|sufficient|ample|generous|negligible|intact|(?:well|comfortably) within)"
    "|(?:usage|utili[sz]ation) (?:is|was|stay(?:s|ed)|remain(?:s|ed))(?= low)"
)
DENIES_LAST = re.compile(rf"\b(?:(?P<firm>{_FIRMLY_DENIES_LAST})|{_IS_FINE})\b")
PRONOUN = re.compile(
    r"[ ,]*(?:(?:it|that|this|they|those|these|both|i|we|the|theory|idea|hypothesis"
    r"|is|are|was|were|has|have|had|been|can|be|then|later|now|\w+ly)(?:'s)? )*"
)

LISTING = re.compile(
    r"\b(?:possib(?:le|ilities)|candidates?|one of (?:these|the following)|any of|guess|suspects|hypotheses)"
)
UNSURE = re.compile(r"\b(?:either|maybe|perhaps|possibly|may|might|could)\b")
CAUSAL = re.compile(
    r"\b(?:because|so|caus(?:ed|es|ing)|which|le(?:d|ads?|ading) to|after|due to|result\w+)\b"
)
# Between two phrases, these say that the first explains the second, or the second the first.
LEADS_TO = re.compile(
    r"\b(?:so|therefore|hence|thus|caus(?:es|ing|ed(?! by))|le(?:d|ads?|ading) to|result(?:s|ed|ing) in"
    r"|mak(?:es|ing)|made|leav(?:es|ing)|forc(?:es|ing)|trigger(?:s|ing))\b"
)
COMES_FROM = re.compile(
    r"\b(?:because|since(?! \d)|due to|owing to|(?:caused|driven|triggered) by|stems? from"
    r"|(?:result|consequence|effect|symptom) of)\b"
)
TROUBLE = re.compile(
    r"\b(?:crash|bug|fault|broken|bad\b|mis(?:config|rout)|malform|corrupt|overload|deploy|config"
    r"|regress|hung|hardware|leak|lock|evict|memory|cpu|database|schema|time ?out|credential|something else)"
)

# What stands before or after a component's name, and marks it as the cause or as a victim.
_ARTICLES = r"(?: (?:the|its|an?|our|external|of|in|on|at|is|was|deployment|service|pods?))*[ :=(]*$"
_BLAMES = _any(
    r"due to|because(?: of)?|cause|culprit|origin\w*|source|root|blame|actually|really",
    "(?:caused|driven|triggered|starved|slowed|broken) by|(?:victim|symptom|downstream) of",
    "waiting (?:on|for)|(?:CANNOT|NOT|unable to) (?:reach|connect to)",
)
_HURTS = _any(
    r"affect\w*|impact\w*|victims?|symptoms?|downstream|caus(?:ing|es|ed)|break\w*|hurt\w*|hit\w*",
    r"(?:slow|fail|feed|block)(?:ing|s)|starv(?:ing|es)|overload\w*|hammer\w*|alert\w*(?: fired)?",
    "via|through|to|for|into|against|from|upstream of|NOT|rather than|instead of",
    r"(?:seen|observed|reported|detected|surfac\w+|show\w*|visible|manifest\w*|noticed"
    r"|consumed|polled|called|read|used)(?: up)?(?: (?:by|as))?",
)
CAUSE_BEFORE = re.compile(rf"(?:\b{_BLAMES}|<-|\u2190){_ARTICLES}")
VICTIM_BEFORE = re.compile(rf"(?:\b{_HURTS}|->){_ARTICLES}")
CAUSE_AFTER = re.compile(
    r"[ (\[:,=-]*(?:is |was |as )?(?:the )?"
    r"(?:root|cause\b(?!:)|culprit|origin\b|at fault|to blame|->|caus(?:ing|es)|caused(?! by))"
)
VICTIM_AFTER = re.compile(
    r"[ (\[:,=-]*(?:is |was |as |are )?(?:only |just |merely )?(?:the |an? )?"
    r"(?:victim|symptoms?|affected|impacted|downstream|alerting|fine|healthy|innocent|ruled out|NOT at fault)"
    r"(?= ?(?:[),;.\]]|$|of|only|by))|'s (?:upstream|dependency|supplier|source|vendor)"
)
