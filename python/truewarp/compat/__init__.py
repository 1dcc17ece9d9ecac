"""Drop-ins for functions of other packages, with their arguments and conventions.

Put `truewarp.compat` in front of the module that you import from:

    from truewarp.compat import edlib
    from truewarp.compat.rapidfuzz.distance import Levenshtein
    from truewarp.compat.rapidfuzz.process import cdist
    from truewarp.compat.librosa.sequence import viterbi
    from truewarp.compat.Corrfunc.mocks import DDtheta_mocks
    from truewarp.compat.hmmlearn import decode, predict

An argument that truewarp cannot honour raises NotImplementedError.
"""
