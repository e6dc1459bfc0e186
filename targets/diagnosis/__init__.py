"""Why a device failed.

A `Failure` is one case that went wrong. It shows a `Symptom`, perhaps only in some `Circumstance`.
The failures of one operation that show the same form a `Group`, which may have a `Cause`. Groups
with one id, and those that evidence files under them, make a `Finding`.
"""
