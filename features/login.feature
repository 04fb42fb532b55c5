Feature: Logging in

  Background:
    Given I use the "minimal" database

  Scenario: The main menu names the account's character
    Given I add player and character "Ann"
    And I set the character's class to "Wizard"
    And I set the character's level to "7"
    And the server is started
    When I log on as "Ann"
    Then I see "Current Character: Ann_name Level: 7 Class: Wizard"

  Scenario: Any account can enter the game
    Given I add a random player and character
    And I set the character's current HP to "17"
    And the server is started
    When I log on
    And I enter the game
    Then I have a current HP of "17"

  Scenario: A wrong password leads back to the account's name
    Given I add player and character "Ann"
    And the server is started
    When I connect
    And I see "Login: "
    And I type "Ann"
    And I see "Password: "
    And I type "guesswork"
    Then I see "Invalid password."
    And I do not see "Main Menu"
    When I type "Ann"
    Then I see "Password: "

  Scenario: An unknown name is offered a new account
    Given the server is started
    When I connect
    And I type "nobody"
    Then I see "That account name was not found. Would you like to create a new account?(y/n): "
    When I type "n"
    Then I see "Please enter your login account name again: "

  Scenario: A password in plain text is hashed at the first login
    Given I add these rows to the "Account" table:
      | accountID | account  | password  |
      | 7         | oldtimer | swordfish |
    And I add these rows to the "Player" table:
      | accountID | account  | name       |
      | 7         | oldtimer | Methuselah |
    And the server is started
    When I log on as "oldtimer" with the password "swordfish"
    Then the query "SELECT password FROM Account" returns "B9F195C5CC7EF6AFADBFBC42892AD47D3B24C6BC94BB510C4564A90A14E8B799"

  Scenario: The character who was played last is loaded
    Given I add these rows to the "Account" table:
      | accountID | account  | password  |
      | 7         | oldtimer | swordfish |
    And I add these rows to the "Player" table:
      | accountID | account  | name   | lastOnline          |
      | 7         | oldtimer | Early  | 2016-01-01 00:00:00 |
      | 7         | oldtimer | Latest | 2016-03-01 00:00:00 |
      | 7         | oldtimer | Middle | 2016-02-01 00:00:00 |
    And the server is started
    When I log on as "oldtimer" with the password "swordfish"
    Then I see "Current Character: Latest"

  Scenario Outline: An account with <what> does not reach the menu
    Given I add these rows to the "Account" table:
      | account  | password  | email   | currentMarks |
      | oldtimer | swordfish | <email> | <marks>      |
    And the server is started
    When I connect
    And I type "oldtimer"
    And I type "swordfish"
    Then I see "<instead>"
    And I do not see "Main Menu"

    Examples:
      | what             | email           | marks | instead                             |
      | five marks       | old@example.com | 5     | This account is frozen.             |
      | no email address |                 | 0     | Please enter your email address:    |
      | no character     | old@example.com | 4     | Welcome to the character generator. |

  Scenario: A second login takes over from the first
    Letter case does not matter in an account's name, so "ANN" is a second player at the same account.

    Given I add player and character "Ann"
    And I set the character's current HP to "1"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I wait "2" turns
    And "ANN" logs on
    Then I am disconnected
    When "ANN" enters the game
    Then "ANN" has a current HP of "2"

  Scenario: The menu comes again after an unknown choice, and can disconnect
    Given I add player and character "Ann"
    And the server is started
    When I log on as "Ann"
    And I type "9"
    Then I see "Main Menu"
    When I choose "Disconnect"
    Then I am disconnected
