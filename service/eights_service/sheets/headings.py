"""The words that class lists use, in the languages that course systems export them in."""

# ruff: noqa: RUF001 (letters of many scripts are meant)

import re
import unicodedata

from eights_service.model.names import name_key
from eights_service.model.users import ADMIN, STAFF, STUDENT

OBSERVER = "observer"


def word_key(text: str) -> str:
    """The same text for headings that differ only in case, accents, spacing or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold().replace("\u0131", "i")))


def _keys(words: str) -> tuple[str, ...]:
    return tuple(word_key(word) for word in words.split(","))


# Where one word means a whole name or a part of it (nom, nombre, имя), it is under "name".
_HEADINGS = {
    "name": """name, full name, student name, display name, team name, student, player, team,
        vollständiger name, nom complet, nom, nombre completo, nombre, nome completo, nome, volledige naam,
        naam, imię i nazwisko, nazwisko i imię, imię nazwisko, celé jméno, celý název, jméno, meno, namn,
        navn, nimi, koko nimi, név, teljes név, nume complet, nume, ime i prezime, ime, ad soyad,
        adı soyadı, фио, полное имя, имя, піб, ім'я, име, ονοματεπώνυμο, όνομα, 姓名, étudiant, estudiante,
        alumno, studente, aluno, teilnehmer/in, teilnehmer, studierende, deelnemer, cursist, студент,
        learner""",
    "first_name": """first name, given name, forename, first, first names, given names, vorname, prénom,
        voornaam, roepnaam, primeiro nome, nome próprio, nombre(s), imię, křestní jméno, krstné meno,
        förnamn, fornavn, etunimi, keresztnév, utónév, prenume, ad, adı, 名""",
    "last_name": """last name, family name, surname, last, nachname, familienname, nom de famille,
        apellido(s), apellido, cognoms, cognome, sobrenome, apelido, último nome, achternaam, nazwisko,
        příjmení, priezvisko, efternamn, efternavn, etternavn, sukunimi, vezetéknév, nume de familie,
        prezime, priimek, soyad, soyadı, фамилия, прізвище, επώνυμο, επίθετο, 姓, 姓氏""",
    "email": """email, email address, student email, mail, e-mail-adresse, mailadresse, adresse de courriel,
        adresse courriel, courriel, adresse e-mail, adresse électronique, adresse mail, mél,
        dirección de correo, dirección de correo electrónico, correo electrónico, correo, dirección email,
        adreça electrònica, indirizzo email, posta elettronica, endereço de email, e-mailadres,
        adres e-mail, e-mailová adresa, e-postadress, e-postadresse, e-post, sähköpostiosoite, sähköposti,
        e-mail cím, adresă de email, adresa e-pošte, e-posta, e-posta adresi, адрес электронной почты,
        электронная почта, почта, електронна пошта, имейл, διεύθυνση ηλε.ταχυδρομείου,
        电子邮件地址, 电子邮件, 邮箱""",
    "student_id": """sis user id, student sis id, sis id,
        student id, org defined id, id number, student number, student no,
        roster identifier, matriculation number, registration number, roll number, matrikelnummer,
        matrikelnr, id-nummer, studenten-id, teilnehmer-id, numéro d'identification, numéro d'étudiant,
        numéro étudiant, n° étudiant, code étudiant, matricule, número de id, id de estudiante,
        número de estudiante, matrícula, matricola, codice identificativo, número de identificação,
        studentnummer, studentennummer, numer id, numer indeksu, nr indeksu, numer albumu, nr albumu,
        identifikační číslo, učo, studienummer, opiskelijanumero, tunnistenumero, azonosítószám, neptun kód,
        număr matricol, öğrenci no, öğrenci numarası, индивидуальный номер, ідентифікаційний номер,
        αριθμός μητρώου, 学号""",
    "login": """sis login id, username, login, login id, user, user id, net id, anmeldename, benutzername,
        nom d'utilisateur, nombre de usuario, usuario, nome utente, nome de usuário, nome de utilizador,
        identificação de usuário, gebruikersnaam, nazwa użytkownika, uživatelské jméno, användarnamn,
        brugernavn, brukernavn, käyttäjätunnus, felhasználónév, nume de utilizator, kullanıcı adı, логин,
        имя пользователя, όνομα χρήστη, 用户名""",
    "lms_id": "canvas user id, canvas id, lms id",
    "github": "github username, github",
    "role": """role, roles, rolle, rollen, rol, ruolo, ruoli, papel, papéis, rola, roll, rooli, роль, роли,
        ρόλος""",
    "team": "team, team name, group name, équipe, equipo, squadra, equipa, zespół, tým, команда",
}
HEADINGS = {column: _keys(words) for column, words in _HEADINGS.items()}
"""For each column, its headings. Of two in one file, the earlier wins."""
SPELLED_HEADINGS = frozenset(name_key(word) for words in _HEADINGS.values() for word in words.split(","))

_ROLES = {
    ADMIN: "admin, administrator",
    STUDENT: """student, player, participant, learner, teilnehmer, teilnehmer/in, student/in, studierende,
        étudiant, étudiante, estudiante, alumno, studente, estudante, aluno, leerling, cursist, studerende,
        opiskelija, hallgató, tanuló, cursant, öğrenci, студент, φοιτητής, 学生""",
    STAFF: """staff, instructor, teacher, lecturer, professor, teaching assistant, assistant, ta, tutor,
        grader, marker, non-editing teacher, editing teacher, co-teacher, manager, designer, course builder,
        facilitator, trainer, trainer/in, trainer/in ohne bearbeitungsrecht, dozent, dozent/in, tutor/in,
        lehrende, lehrer, enseignant, enseignant non éditeur, tuteur, profesor,
        profesor sin permiso de edición, docente, docente non editor, docent, leraar, prowadzący, nauczyciel,
        učitel, lärare, lærer, opettaja, tanár, öğretmen, eğitmen, преподаватель, учитель, ассистент,
        викладач, διδάσκων, 教师, 助教""",
    OBSERVER: "observer, guest, auditor, gast, invité, invitado, ospite, visitante, gość, гость",
}
ROLE_OF = {key: role for role, words in _ROLES.items() for key in _keys(words)}

ROW_LABELS = frozenset(
    _keys(
        """points possible, points, date, class average, datum, punkte, kursdurchschnitt, fecha, puntos,
        data, punti, pontos, punten, punkty, body, poäng, point, poeng, pisteet, дата, баллы"""
    )
)
"""What a gradebook writes in place of a name, in the rows that describe its assignments."""
