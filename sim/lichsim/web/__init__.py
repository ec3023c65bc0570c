"""The browser app: a thin layer on the workflows that the command line uses.

`server.py` and `app.py` serve and guard it, `pages/` has a file for each screen, and `forms/` turns models into menus.
All that takes long is a job of `jobs/`, in a process of its own. Everything is kept in the files of `workspace.py`.
"""
