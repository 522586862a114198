"""The capabilities that a description is made from, by their terminfo and termcap names."""

import re

from .capabilities import OUTPUT

_PAIRS = """
    cup=cm clear=cl home=ho cr=cr cuu1=up cud1=do cub1=le cuf1=nd cuu=UP cud=DO cub=LE cuf=RI
    vpa=cv hpa=ch el=ce ed=cd ech=ec ind=sf ri=sr indn=SF rin=SR csr=cs il1=al il=AL dl1=dl dl=DL
    ich1=ic ich=IC smir=im rmir=ei dch1=dc dch=DC smdc=dm ip=ip nel=nw bel=bl pad=pc
    is1=i1 is2=is is3=i3 smcup=ti rmcup=te smkx=ks rmkx=ke civis=vi cnorm=ve
    smso=so rmso=se smul=us rmul=ue bold=md dim=mh blink=mb rev=mr sgr0=me setaf=AF setab=AB
    smacs=as rmacs=ae enacs=eA acsc=ac cols=co lines=li colors=Co xmc=sg
    am=am xenl=xn msgr=ms hz=hz hc=hc os=os eo=eo xhp=xs xt=xt da=da db=db ndscr=ND in=in
    OTns=ns OTNL=NL AX=AX U8=U8 xon=xo nxon=nx npc=NP RB=RB
"""
TERMCAP_NAMES = dict(pair.split("=") for pair in _PAIRS.split())
TERMCAP_WITH_PARAMETERS = {
    TERMCAP_NAMES[each.terminfo] for each in OUTPUT.values() if each.terminfo and each.parameters
}
# tic makes some of the above out of these.
_OBSOLETE = ("bs", "bc", "nl", "nc", "xr", "dB", "dC", "dN", "i2", "ug")
_TERMCAP_KEY = re.compile(r"[kKF@%&*!#].")
_LONG_NAME = re.compile(r"\w{7,}|\w+_\w+")  # tic also takes `columns` for `cols`


def is_needed(name: str, termcap: bool) -> bool:
    if termcap:
        return name in (*TERMCAP_NAMES.values(), *_OBSOLETE, "tc") or bool(_TERMCAP_KEY.match(name))
    return name in (*TERMCAP_NAMES, "use") or name.startswith("k") or bool(_LONG_NAME.match(name))
